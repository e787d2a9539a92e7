export interface Episode {
  guid: string;
  title: string;
  url: string;
  published: string;
  duration: number | null;
  starred?: boolean;
}

export interface Feed {
  title: string;
  episodes: Episode[];
}

export interface Position {
  guid: string;
  seconds: number;
  updatedAt: number;
}

export type Fetch = (url: string, init?: { headers?: Record<string, string> }) => Promise<Response>;
