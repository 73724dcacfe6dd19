// One search's keys, all under ml:<name>:
//   data     a hash of the serialized job's pieces. It is there whole or not at all, and the rest expire with it.
//   results  a list, in order of arrival
//   done     the set of tasks that succeeded
// The others belong to the search's BullMQ queue, which has a hash for each task that is waiting or running.
import { randomUUID } from "node:crypto";
import { serialize } from "node:v8";
import type { Job, TaskResult } from "@ml/validation";
import { QueueKeys } from "bullmq";
import type { Redis } from "ioredis";

const PREFIX = "ml";
/** Redis takes no value above 512 MB, and serves nobody else while it copies one. */
const BYTES_PER_PIECE = 4 * 2 ** 20;
const RESULTS_PER_READ = 500;

/** Every script gets the keys data, results, done and then the queue's, and their common start as ARGV[1]. */
const PRELUDE = `
local data, results, done, base = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local function eachTaskKey(visit)
  for _, list in ipairs({ "wait", "active" }) do
    for _, id in ipairs(redis.call("LRANGE", base .. list, 0, -1)) do visit(base .. id) end
  end
end
-- Without the data this life is negative, and the key is deleted.
local function follow(key) redis.call("PEXPIRE", key, redis.call("PTTL", data)) end
local function expireWithData()
  if redis.call("EXISTS", data) == 0 then eachTaskKey(follow) end
  for place = 2, #KEYS do
    -- That key has its own short life, and BullMQ looks for no stalled task while it exists.
    if KEYS[place] ~= base .. "stalled-check" then follow(KEYS[place]) end
  end
end`;

const SCRIPTS = {
  adoptUpload: `
    local upload, pieceCount = ARGV[2], tonumber(ARGV[3])
    if redis.call("HLEN", upload) == pieceCount then redis.call("RENAMENX", upload, data) end
    redis.call("DEL", upload)`,
  expireWithData: "expireWithData()",
  expireTasks: `
    for place = 2, #ARGV do follow(base .. ARGV[place]) end
    expireWithData()`,
  prolong: `
    local life = ARGV[2]
    if redis.call("PTTL", data) < tonumber(life) then redis.call("PEXPIRE", data, life) end
    eachTaskKey(follow)
    expireWithData()`,
  addResult: `
    local result, succeededId = ARGV[2], ARGV[3]
    if redis.call("EXISTS", data) == 0 then return end
    redis.call("RPUSH", results, result)
    if succeededId ~= "" then redis.call("SADD", done, succeededId) end
    expireWithData()`,
  release: `
    local channel, isFinished = ARGV[2], ARGV[3] == "true"
    if redis.call("PUBSUB", "NUMSUB", channel)[2] > 0 then return expireWithData() end
    eachTaskKey(function(key) redis.call("DEL", key, key .. ":lock") end)
    redis.call("UNLINK", unpack(KEYS, isFinished and 1 or 4))`,
};

export class SearchStore {
  /** The arguments of BullMQ's classes. */
  readonly queueName: string;
  readonly queueOptions: { readonly connection: Redis; readonly prefix: string };
  readonly #base: string;
  readonly #keys: readonly string[];

  constructor(
    private readonly redis: Redis,
    version: string,
    digest: string,
  ) {
    this.queueName = `${version}-${digest}`;
    this.queueOptions = { connection: redis, prefix: PREFIX };
    const { "": base, ...queueKeys } = new QueueKeys(PREFIX).getKeys(this.queueName);
    this.#base = base;
    this.#keys = [`${base}data`, `${base}results`, `${base}done`, ...Object.values(queueKeys)];
  }

  async hasData(): Promise<boolean> {
    return (await this.redis.exists(`${this.#base}data`)) > 0;
  }

  /** Whether any task is waiting or running. */
  async hasTasks(): Promise<boolean> {
    return (await this.redis.exists(`${this.#base}wait`, `${this.#base}active`)) > 0;
  }

  async upload(job: Job, lifeMilliseconds: number): Promise<void> {
    const bytes = serialize(job);
    const upload = `${this.#base}upload-${randomUUID()}`;
    const pieceCount = Math.ceil(bytes.length / BYTES_PER_PIECE);
    const addPiece = 'redis.call("HSET", KEYS[1], ARGV[1], ARGV[2]) redis.call("PEXPIRE", KEYS[1], ARGV[3])';
    for (let place = 0; place < pieceCount; place++) {
      const piece = bytes.subarray(place * BYTES_PER_PIECE, (place + 1) * BYTES_PER_PIECE);
      await this.redis.eval(addPiece, 1, upload, place, piece, lifeMilliseconds);
    }
    await this.#run("adoptUpload", upload, pieceCount);
  }

  /** Undefined if the search is gone. */
  async download(): Promise<Buffer | undefined> {
    const pieceCount = await this.redis.hlen(`${this.#base}data`);
    const pieces: Buffer[] = [];
    for (let place = 0; place < pieceCount; place++) {
      const piece = await this.redis.hgetBuffer(`${this.#base}data`, String(place));
      if (!piece) return undefined;
      pieces.push(piece);
    }
    return pieceCount > 0 ? Buffer.concat(pieces) : undefined;
  }

  /** Does nothing if the search is gone, so that a late result leaves no key. */
  addResult(result: TaskResult): Promise<void> {
    return this.#run("addResult", serialize(result), result.error === undefined ? result.id : "");
  }

  resultCount(): Promise<number> {
    return this.redis.llen(`${this.#base}results`);
  }

  resultsFrom(start: number): Promise<Buffer[]> {
    return this.redis.lrangeBuffer(`${this.#base}results`, start, start + RESULTS_PER_READ - 1);
  }

  async isDone(taskId: string): Promise<boolean> {
    return (await this.redis.sismember(`${this.#base}done`, taskId)) > 0;
  }

  /** BullMQ makes keys that never expire, so this follows each of its steps. */
  expireWithData(): Promise<void> {
    return this.#run("expireWithData");
  }

  expireTasks(taskIds: readonly string[]): Promise<void> {
    return this.#run("expireTasks", ...taskIds);
  }

  /** Gives every key, the tasks' too, at least this long to live. */
  prolong(lifeMilliseconds: number): Promise<void> {
    return this.#run("prolong", lifeMilliseconds);
  }

  /** Unless a coordinator is still on the channel, deletes the queue, and for a finished search all the rest. */
  release(channel: string, isFinished: boolean): Promise<void> {
    return this.#run("release", channel, String(isFinished));
  }

  async #run(script: keyof typeof SCRIPTS, ...values: (string | number | Buffer)[]): Promise<void> {
    await this.redis.eval(
      `${PRELUDE}\n${SCRIPTS[script]}`,
      this.#keys.length,
      ...this.#keys,
      this.#base,
      ...values,
    );
  }
}
