export interface NatsBrokerOptions {
  /** `nats://` or `tls://`. Several servers of one cluster go in an array, or between commas. */
  readonly url?: string | readonly string[];
  /** With `user` and no `password`, it is that user's password. */
  readonly token?: string;
  readonly user?: string;
  readonly password?: string;
  /** The path of a `.creds` file, read again for each connection. */
  readonly credentialsFile?: string;
  /** Paths of PEM files. Any of them makes TLS a requirement, as `tls://` does. */
  readonly tls?: { readonly ca?: string; readonly cert?: string; readonly key?: string };
  /** Starts every stream's name and every subject, so that teams can share a server. Default: `bridge`. */
  readonly prefix?: string;
  /** The JetStream domain that holds the streams, for a client of a leaf node. Default: that of the server in `url`. */
  readonly domain?: string;
  /** The fewest copies of each stream on a cluster, 1 to 5. Streams that have more keep them. Default 1. */
  readonly replicas?: number;
  /** With no `url`, `nats-server` is started from the `PATH` of `env`, and keeps its data in `home`. */
  readonly local?: { readonly home: string; readonly env?: Readonly<Record<string, string | undefined>> };
}
