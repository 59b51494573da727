// An authorisation server that we did not write, oidc-provider, on a free loopback port. It prints
// its address. Whoever visits is logged in and consents. Each refresh token is good for one use.
import { createServer } from "node:http";
import { once } from "node:events";
import Provider from "oidc-provider";

const SCOPES = "mail:read mail:write";
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

/** What the tests can read at /test, and change by its query. */
const state = {
  seconds: 3600,
  /** @type {string[]} */ events: [],
  /** @type {string[]} */ tokens: [],
};
/** @type {Set<string>} */
const grants = new Set();

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { client_id: "server", client_secret: "server", grant_types: [], response_types: [] },
    {
      client_id: "known",
      client_secret: "known-client-secret",
      application_type: "native",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: ["http://127.0.0.1/callback"],
    },
  ],
  scopes: ["openid", "offline_access", ...SCOPES.split(" ")],
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    revocation: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, audience) => ({ scope: SCOPES, audience }),
    },
  },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  issueRefreshToken: () => true,
  rotateRefreshToken: true,
  expiresWithSession: () => false,
  ttl: { AccessToken: () => state.seconds },
});

provider.on("grant.success", (context) => {
  const body = /** @type {Record<string, string>} */ (context.body);
  state.events.push(String(context.oidc.params?.grant_type));
  state.tokens.push(body.access_token, body.refresh_token);
});
provider.on("grant.error", () => state.events.push("refused"));
provider.on("registration_create.success", () => state.events.push("registered"));

const handle = provider.callback();
server.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? "/", provider.issuer);
  if (pathname === "/test") {
    state.seconds = Number(searchParams.get("seconds") ?? state.seconds);
    if (searchParams.has("revoke")) {
      for (const id of grants) {
        await provider.AccessToken.revokeByGrantId(id);
        await provider.RefreshToken.revokeByGrantId(id);
      }
    }
    response.end(JSON.stringify(state));
  } else if (pathname.startsWith("/interaction/")) {
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: "person", clientId: String(params.client_id) });
    grant.addOIDCScope(String(params.scope));
    grant.addResourceScope(String(params.resource), String(params.scope));
    const grantId = await grant.save();
    grants.add(grantId);
    const result = { login: { accountId: "person" }, consent: { grantId } };
    await provider.interactionFinished(request, response, result);
  } else {
    await handle(request, response);
  }
});
console.log(provider.issuer);
