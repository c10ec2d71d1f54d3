import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isPublicAddress } from "../../packages/agent/src/tools/addresses.ts";
import { containing, desk } from "./desk.ts";

async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}`;
}

const drawn = "BT /F1 12 Tf 20 100 Td (Words in a PDF) Tj ET";
const pdf = `%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 200] /Contents 4 0 R
  /Resources <</Font <</F1 <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length ${drawn.length}>> stream
${drawn}
endstream endobj
trailer <</Root 1 0 R>>`;

test("it reads PDFs, edits notebooks, searches the web, and fetches from a host only once allowed and never a private one", async () => {
  const { open, project, read, mine, run, last } = await desk();
  const reached = [];
  const unlisted = await serve((request, response) => response.end(reached.push(request.url) && "Private."));
  const site = await serve(({ url, headers }, response) => {
    const result = {
      title: "A result",
      url: "https://example.com/",
      description: `${url} ${headers["x-subscription-token"]}`,
    };
    if (url.startsWith("/search")) response.end(JSON.stringify({ web: { results: [result] } }));
    else if (url === "/away") response.writeHead(302, { location: `http://${unlisted}/` }).end();
    else
      response
        .writeHead(200, { "content-type": "text/html" })
        .end("<h1>Manual</h1><script>hidden()</script><p>Fish &amp; chips");
  });
  await mine("settings.json", { privateHosts: [site] });
  const cell = { cell_type: "code", source: ["1 + 1"], metadata: {}, outputs: [{ data: { "text/plain": ["2"] } }] };
  await project({ "paper.pdf": pdf, "sums.ipynb": { cells: [cell], nbformat: 4, nbformat_minor: 4 } });
  const person = await open(["--mode", "accept-edits"], {
    env: { BRAVE_API_KEY: "made-up", WEB_SEARCH_URL: `http://${site}/search` },
  });

  const fetches = [`${site}/`, `${unlisted}/`, `${site}/away`].map((url) => ["web_fetch", { url: `http://${url}` }]);
  const calls = [
    ["read_file", { path: "paper.pdf" }],
    ["read_file", { path: "sums.ipynb" }],
    ["edit_notebook", { path: "sums.ipynb", cell: 1, action: "replace", source: "2 + 2" }],
    ["web_search", { query: "a&b" }],
    ...fetches,
  ];
  const results = await person.turn(calls, async () => {
    await person.answer("Search the web for this?", "Yes");
    await person.answer("Fetch from 127.0.0.1?", "Yes, and always");
  });
  expect(results).toEqual(
    containing(
      "Words in a PDF",
      "1 + 1\n[output]\n2",
      "Wrote",
      "q=a%26b made-up",
      /^Manual\s+Fish & chips$/,
      "private address",
      "private address",
    ),
  );
  expect(reached).toEqual([]);
  expect(JSON.parse(read("sums.ipynb")).cells).toMatchObject([{ source: ["2 + 2"], outputs: [] }]);

  await run(["agent", "--mode", "ask", "-p", "Hi."]);
  expect(last().tools.filter((name) => name.startsWith("web_"))).toEqual(["web_fetch"]);
});

test("only an address on the open internet is public", () => {
  const special =
    "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.168.1.1 224.0.0.1 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1";
  expect(special.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["93.184.215.14", "172.32.0.1", "2606:4700::1"].every(isPublicAddress)).toBe(true);
});
