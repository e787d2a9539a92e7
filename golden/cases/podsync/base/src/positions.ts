import type { Position } from './types';

export interface Remote {
  push(batch: Position[]): Promise<void>;
}

export function isFinished(seconds: number, duration: number): boolean {
  return seconds >= duration * 0.95;
}

export class PositionBook {
  private positions = new Map<string, Position>();
  private dirty = new Set<string>();

  constructor(private remote: Remote, private now: () => number = Date.now) {}

  get(guid: string): number {
    return this.positions.get(guid)?.seconds ?? 0;
  }

  record(guid: string, seconds: number): void {
    this.positions.set(guid, { guid, seconds, updatedAt: this.now() });
    this.dirty.add(guid);
  }

  merge(incoming: Position[]): void {
    for (const theirs of incoming) {
      const ours = this.positions.get(theirs.guid);
      if (!ours || theirs.updatedAt > ours.updatedAt) this.positions.set(theirs.guid, theirs);
    }
  }

  async flush(): Promise<void> {
    const batch = [...this.dirty].map((guid) => this.positions.get(guid)!);
    if (batch.length === 0) return;
    await this.remote.push(batch);
    for (const sent of batch) {
      if (this.positions.get(sent.guid) === sent) this.dirty.delete(sent.guid);
    }
  }
}
