import ipaddr from "ipaddr.js";

/** False for loopback, private, link-local and every other special range, and for IPv6 forms that wrap IPv4. */
export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(ipaddr.parseCIDR("2000::/3")));
}
