import { readFile, rename, writeFile } from 'node:fs/promises';

export class JsonStore<T> {
  private tail: Promise<unknown> = Promise.resolve();

  constructor(private path: string, private fallback: T) {}

  async load(): Promise<T> {
    try {
      return JSON.parse(await readFile(this.path, 'utf8'));
    } catch (error: any) {
      if (error.code === 'ENOENT') return this.fallback;
      throw error;
    }
  }

  save(value: T): Promise<void> {
    const json = JSON.stringify(value);
    const done = this.tail.then(() => this.write(json));
    this.tail = done.catch(() => {});
    return done;
  }

  private async write(json: string): Promise<void> {
    const temp = `${this.path}.tmp`;
    await writeFile(temp, json);
    await rename(temp, this.path);
  }
}
