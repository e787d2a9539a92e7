// In a worker of Playwright's, records the requests of each page, and sends a paused one late.
'use strict';
const Module = require('module');
const { sleep } = require('./disturb-patching.cjs');

const FOR_DATA = /^(fetch|xhr|document)$/;
const MOST_ASSETS = 8; // A development server sends hundreds of scripts.
const ID = /(?<=\/)(\d+|(?=[^/]*\d)[\da-f-]{12,})(?=\/|$)/gi;

// The name leaves out what may differ between runs: the port, the query and ids.
const nameOf = (request) => `${request.method()} ${new URL(request.url()).pathname.replace(ID, '*')}`;

module.exports = function delayRequests(stack, sites) {
  const assets = new Set();
  let step; // the line of the project that last called Playwright

  function record(request) {
    const name = nameOf(request);
    const isAsset = !FOR_DATA.test(request.resourceType());
    if (isAsset && assets.size < MOST_ASSETS) assets.add(name);
    if (step && (!isAsset || assets.has(name))) sites.note({ lines: [step], thread: name, use: 'tasks' });
  }

  async function send(route, request) {
    await sleep(sites.request(nameOf(request)));
    await route.fallback().catch(() => {}); // The page may have closed meanwhile.
  }

  async function watch(context) {
    if (sites.records) context.on('request', record);
    if (sites.pauses.some((pause) => pause.thread?.includes(' /'))) await context.route(() => true, send);
  }

  const listener = {
    onApiCallBegin(call, _parameters, olderFrames) {
      const frame = (call.frames ?? olderFrames ?? []).find(({ file }) => stack.owns(file));
      if (frame) step = { path: frame.file, line: frame.line };
    },
    runAfterCreateBrowserContext: watch,
    onDidCreateBrowserContext: watch, // its name in older versions
  };

  const load = Module._load;
  let isFound = false;
  Module._load = function watching(request) {
    const loaded = load.apply(this, arguments);
    if (request === 'playwright-core' && !isFound && loaded._instrumentation) {
      isFound = true;
      loaded._instrumentation.addListener(listener);
    }
    return loaded;
  };
};
