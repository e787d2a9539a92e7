// Makes the files, sockets, processes and background work that a paused line asks for come late.
// Nothing blocks, and only what is asynchronous anyway is delayed, so a slow machine could do the same.
'use strict';
const { ChildProcess } = require('child_process');
const crypto = require('crypto');
const dns = require('dns');
const fs = require('fs');
const http = require('http');
const net = require('net');
const path = require('path');
const zlib = require('zlib');
const { later, sleep, wrap } = require('./disturb-patching.cjs');

const { existsSync } = fs;
const READS = /^(readFile|readdir|l?stat|access|exists)$/;
const OF_A_HANDLE = ['appendFile', 'datasync', 'read', 'readFile', 'stat', 'sync', 'truncate', 'write', 'writeFile', 'writev'];

const withSyncTwin = (module) => Object.keys(module).filter((name) => `${name}Sync` in module);
const isProgram = (file) => ['', ...(process.env.PATH ?? '').split(':')].some((folder) => existsSync(path.resolve(folder, file)));

module.exports = function delayOperations(stack, sites) {
  let isInside = false;

  // One operation may start another, as `writeFile` starts `open`. Only the outer one counts.
  const inside = (call) => (...values) => {
    const before = isInside;
    isInside = true;
    try {
      return call(...values);
    } finally {
      isInside = before;
    }
  };

  // Where a pause applies, `late` makes the call. It gets the milliseconds `before` and `after` the work.
  function delay(owner, name, late, applies = () => true) {
    wrap(owner, name, (call, values, self) => {
      if (isInside || !applies(values, self)) return call(...values);
      const { frames } = stack.read();
      const [before, after] = [sites.arrive(frames), READS.test(name) ? sites.arrive(frames, { thread: 'result' }) : 0];
      return before || after ? late(inside(call), values, { before, after }, self) : inside(call)(...values);
    });
  }

  const lateCall = (call, values, { before }) => void later(before, () => call(...values));

  function lateCallback(call, values, { before, after }) {
    const answer = (...results) => later(after, () => values.at(-1)(...results));
    const start = () => call(...values.slice(0, -1), after ? answer : values.at(-1));
    return before ? void later(before, start) : start();
  }

  async function latePromise(call, values, { before, after }) {
    if (before) await sleep(before);
    try {
      return await call(...values);
    } finally {
      if (after) await sleep(after);
    }
  }

  // A stream opens its file in a later tick, when the line that made it is off the stack.
  function lateStream(call, values, { before }) {
    const stream = call(...values);
    wrap(stream, '_construct', (open, given) => later(before, () => open(...given)));
    return stream;
  }

  function lateChanges(call, values, { before }) {
    const watcher = call(...values);
    wrap(watcher, 'emit', (emit, event) => (event[0] === 'change' ? later(before, () => watcher._handle && emit(...event)) : emit(...event)));
    return watcher;
  }

  function lateConnection(call, values, { before }) {
    const socket = call(...values);
    for (const name of ['connect', 'connect6']) {
      wrap(socket._handle, name, (connect, [request, ...address], handle) => {
        later(before, () => {
          const error = connect(request, ...address);
          if (error) request.oncomplete(error, handle, request, false, false);
        });
        return 0;
      });
    }
    return socket;
  }

  // The process has its id and its pipes at once, and becomes the program later.
  function lateProcess(call, [options], { before }) {
    const args = ['sh', '-c', `/bin/sleep ${before / 1000}; exec "$@"`, 'sh', options.file, ...options.args.slice(1)];
    return call({ ...options, file: '/bin/sh', args });
  }

  const withCallbacks = [
    [fs, withSyncTwin(fs)],
    [zlib, withSyncTwin(zlib)],
    [crypto, [...withSyncTwin(crypto), 'randomBytes', 'sign', 'verify']],
  ];
  const subtle = Object.getPrototypeOf(crypto.webcrypto.subtle);
  const withPromises = [
    [fs.promises, Object.keys(fs.promises).filter((name) => !/^(watch|glob)$/.test(name))],
    [subtle, Object.keys(subtle)],
    [dns.promises, ['lookup']],
    [globalThis, ['fetch']],
  ];
  const hasCallback = (values) => typeof values.at(-1) === 'function';
  for (const [owner, names] of withCallbacks) for (const name of names) delay(owner, name, lateCallback, hasCallback);
  for (const [owner, names] of withPromises) for (const name of names) delay(owner, name, latePromise);
  for (const name of ['createReadStream', 'createWriteStream']) delay(fs, name, lateStream);
  for (const name of ['_write', '_writev']) delay(net.Socket.prototype, name, lateCall, (_values, socket) => !socket._isStdio);
  delay(fs, 'watch', lateChanges);
  delay(dns, 'lookup', lateCallback, ([host]) => !net.isIP(host));
  delay(net.Socket.prototype, 'connect', lateConnection);
  delay(http.Agent.prototype, 'addRequest', lateCall);
  if (existsSync('/bin/sleep')) delay(ChildProcess.prototype, 'spawn', lateProcess, ([options]) => isProgram(options.file));

  // Node does not export the class of an open file.
  let knowsHandles = false;
  wrap(fs.promises, 'open', async (open, values) => {
    const handle = await open(...values);
    if (!knowsHandles) for (const name of OF_A_HANDLE) delay(Object.getPrototypeOf(handle), name, latePromise);
    knowsHandles = true;
    return handle;
  });
};
