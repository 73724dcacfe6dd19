// Who is there. A process subscribes to a channel that names it, so its presence needs no key and no heartbeat,
// and ends with its connection.
import type { Link } from "./link.js";

type Role = "worker" | "search";

export interface Member {
  readonly version: string;
  /** A search's digest. Empty for workers, which share one channel for each version. */
  readonly digest: string;
}

/** Unlike keys, channels are common to all of a server's databases. */
const prefixOf = (link: Link, role: Role) => `ml:${link.address.db}:${role}:`;

export function channelOf(link: Link, role: Role, version: string, digest = ""): string {
  return `${prefixOf(link, role)}${version}:${digest}`;
}

export async function listMembers(link: Link, role: Role): Promise<Member[]> {
  const prefix = prefixOf(link, role);
  const channels = (await link.commands.pubsub("CHANNELS", `${prefix}*`)) as string[];
  return channels.flatMap((channel) => {
    const [, version, digest] = /^([\w.+-]+):([\da-f]{64}|)$/.exec(channel.slice(prefix.length)) ?? [];
    return version ? [{ version, digest }] : [];
  });
}
