// Calls to the server. The token, if there is one, lives in this tab only.

import { saveFile } from "./dom.js";

export class Refusal extends Error {
  constructor(status, { error, sites = [], cause = null }) {
    super(error);
    Object.assign(this, { status, sites, cause });
  }
}

export const token = {
  get: () => sessionStorage.getItem("token"),
  set: (value) => sessionStorage.setItem("token", value),
};

const LOST = "the tsurube server does not answer. Check that it is still running.";

async function send(path, { body, headers = {}, ...options }) {
  if (token.get()) headers.Authorization = `Bearer ${token.get()}`;
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(path, { ...options, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal(0, { error: LOST });
  });
  if (response.ok) return response;
  throw new Refusal(response.status, await response.json().catch(() => ({ error: LOST })));
}

export async function call(path, options = {}) {
  const response = await send(path, options);
  return response.status === 204 ? null : response.json();
}

// A link could send no token, so the file is fetched and then handed to the browser.
export async function download(path, name) {
  saveFile(await (await send(path, {})).blob(), name);
}

// EventSource can send no token and read no error, so the stream is read here.
export async function* events(path, signal) {
  const response = await send(path, { signal, headers: { Accept: "text/event-stream" } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw new Refusal(0, { error: LOST });
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (\w+)\ndata: (.*)$/s);
      if (name === "failed") throw new Refusal(0, JSON.parse(data));
      yield [name, JSON.parse(data)];
      if (name === "done") return;
    }
  }
}

export const sitePath = (name) => `api/sites/${encodeURIComponent(name)}`;
