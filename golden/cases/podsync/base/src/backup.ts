import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const run = promisify(execFile);

export async function createBackup(dir: string, archive: string): Promise<void> {
  await run('tar', ['-cf', archive, '-C', dir, '.']);
}

export async function restoreBackup(archive: string, dir: string): Promise<void> {
  await run('tar', ['-xf', archive, '-C', dir]);
}
