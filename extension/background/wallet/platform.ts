export interface WalletPlatform {
  /** Starts scripts with every new document of exactly these origins. Gives the way to stop that. */
  startWithPages(origins: string[], scripts: PageScript[]): Promise<() => Promise<void>>;
}

export interface PageScript {
  file: string;
  world: "MAIN" | "ISOLATED";
}
