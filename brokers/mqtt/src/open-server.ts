import { randomUUID } from "node:crypto";
import { BridgeError, hasCode } from "@bridge-harness/system";
import { Link } from "./link.ts";
import { type MqttBrokerOptions, resolveServer } from "./server.ts";

const configuration = `persistence true
autosave_interval 1
listener 1883 127.0.0.1
allow_anonymous false
password_file /etc/mosquitto/passwords`;

/** A Mosquitto with no configuration takes any password, so only a refused login shows that it keeps others out. */
export async function refuseIfOpen({ url, password }: MqttBrokerOptions): Promise<void> {
  if (password && !(await admitsAnyone(url))) return;
  throw new BridgeError(
    "BROKER_REFUSED",
    `an MQTT server with no password lets any user of this machine read all mail, and a Mosquitto with no configuration loses it when it stops. Configure it with:

${configuration}

Then run \`mosquitto_passwd -c /etc/mosquitto/passwords bridge\`, restart it and set BRIDGE_PASSWORD. To use it as it is, set BRIDGE_URL=${url}.`,
  );
}

async function admitsAnyone(url: string): Promise<boolean> {
  const stranger = new Link(resolveServer({ url }), { clientId: `stranger:${randomUUID()}`, receiveMaximum: 1 });
  try {
    await stranger.connect();
    return true;
  } catch (error) {
    if (hasCode(error, "BROKER_REFUSED")) return false;
    throw error;
  } finally {
    stranger.lose("it has served its purpose");
  }
}
