export interface Address {
  readonly host: string;
  readonly port: number;
  readonly db: number;
  readonly username?: string;
  readonly password?: string;
  readonly isSecure: boolean;
  /** The URL without its user and password. No message shows any other form. */
  readonly label: string;
}

function parseAddress(text: string): Address | undefined {
  const { protocol, host, hostname, port, pathname, search, hash, username, password } = new URL(text);
  // A bare /, ? or # in a password moves part of it to the host, and the rest to the path, query or fragment.
  if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash)
    return undefined;
  return {
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || undefined,
    isSecure: protocol === "rediss:",
    label: `${protocol}//${host}${pathname}`,
  };
}

export function readAddress(url: unknown): Address {
  try {
    const address = parseAddress(url as string);
    if (address) return address;
  } catch {
    // The parser's own error holds the URL.
  }
  throw new TypeError(
    `The Redis URL is ${url ? "not valid" : "missing"}. Give redis://[[user]:password@]host[:port][/database], ` +
      "or rediss://… for TLS, with the password percent-encoded.",
  );
}
