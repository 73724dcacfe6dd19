import type { Job } from "./job.js";

async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes as BufferSource));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A digest of everything in the job. The same search has the same one in any process, so it can be resumed. */
export async function jobId(job: Job): Promise<string> {
  const arrays: Uint8Array[] = [];
  const outline = JSON.stringify(job, (_key, value: unknown) => {
    // JSON would write each of these as null.
    if (typeof value === "number" && !Number.isFinite(value)) return { number: String(value) };
    if (!ArrayBuffer.isView(value)) return value;
    return { array: arrays.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
  });
  let text = outline;
  for (const bytes of arrays) text += await sha256(bytes);
  return sha256(new TextEncoder().encode(text));
}
