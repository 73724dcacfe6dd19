import { type Command, Option } from "commander";
import { repeatable, wholeNumber } from "../flags.js";
import { notify } from "../terminal.js";
import type { WorkerFlags } from "../worker.js";

/** Commander quotes an argument that it cannot place, which may be a URL with a password. */
const withoutCredentials = (message: string) =>
  message.replace(/(\/\/|[='])[^\s'=/]*:(?!\/\/).*@/s, "$1***@");

export function addWorker(program: Command): void {
  program
    .command("worker")
    .summary("run the fits of searches on other machines")
    .description("Take fits from the searches on a Redis server, until stopped. Needs @ml/distributed.")
    .configureOutput({
      outputError: (message) => notify(withoutCredentials(message).trim().replaceAll("\n", " ")),
    })
    .addOption(
      new Option("--redis <url>", "redis://[[user]:password@]host[:port][/database], or rediss://...")
        .env("ML_REDIS_URL")
        .makeOptionMandatory(),
    )
    .option("--threads <count>", "the most fits at once (default: one for each core)", wholeNumber(1, 256))
    .option(
      "--lock-seconds <count>",
      "how long a dead worker's tasks wait (default: 15)",
      wholeNumber(1, 86_400),
    )
    .option("--learners <file>", "a module that exports learners of your own; repeatable", repeatable(String))
    .action(async (flags: WorkerFlags) => {
      const { work } = await import("../worker.js");
      await work(flags);
    });
}
