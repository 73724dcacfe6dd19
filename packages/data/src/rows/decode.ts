import { describeValue } from "@ml/core/authoring";

const ENCODING_ADVICE =
  'Save the file as UTF-8 CSV, or name its encoding, such as encoding: "windows-1252" or "utf-16le".';

const FILE_NAME = /^[^,;\t\r\n]{1,1000}\.(?:csv|tsv|txt)$/i;

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (cause) {
    throw new TypeError(
      `readCsv: encoding must be one that TextDecoder knows, such as "utf-8"; got ${describeValue(encoding)}.`,
      { cause },
    );
  }
}

function decodeBytes(bytes: Uint8Array | ArrayBuffer, decoder: TextDecoder): string {
  try {
    // Unless it is streaming, Node 20 decodes windows-1252 as Latin-1, and so loses the euro sign.
    return decoder.decode(bytes, { stream: decoder.encoding === "windows-1252" });
  } catch (cause) {
    if ((cause as Error).name !== "TypeError") throw cause;
    throw new Error(`The file is not ${decoder.encoding} text. ${ENCODING_ADVICE}`, { cause });
  }
}

/** The input as text, without a byte-order mark. */
export function decode(input: string | Uint8Array | ArrayBuffer, encoding: string): string {
  const decoder = decoderFor(encoding);
  if (typeof input !== "string" && !ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
    throw new TypeError(`readCsv: expected a file's text or bytes; got ${describeValue(input)}.`);
  }
  if (typeof input === "string" && FILE_NAME.test(input)) {
    throw new TypeError(`readCsv: expected a file's text or bytes; got its name, ${describeValue(input)}.`);
  }
  const text = typeof input === "string" ? input : decodeBytes(input, decoder);
  if (text.includes("\0")) {
    throw new Error(`The file holds NUL characters, as binary files and UTF-16 do. ${ENCODING_ADVICE}`);
  }
  return text.replace(/^\uFEFF+/, "");
}
