// Lets a hook see, and change, each process that a runner is about to start.
'use strict';
const { ChildProcess } = require('child_process');

// The options have the `file`, its `args` from its own name on, and the variables as `envPairs`.
exports.beforeEachSpawn = (work) => {
  const { spawn } = ChildProcess.prototype;
  ChildProcess.prototype.spawn = function (options) {
    work(options);
    return spawn.call(this, options);
  };
};
