// Stop. A busy worker hears no messages, and a plain host does not allow shared memory. So the
// page lends each job a blob's address and revokes it, and the worker tries it now and then.

import { download } from "./download";

const MILLISECONDS_BETWEEN = 50;
const MOST_POLLS = 32;

export class Permit {
  private address: string | undefined;
  private lastAsked = 0;
  private lastTried = Date.now();
  private stride = 1;

  constructor(address: string | undefined) {
    this.address = address;
  }

  /** How many of betahat's polls may pass before it asks again; 0, once, if it is to stop. */
  pollsAllowed(): number {
    const now = Date.now();
    this.stride = now - this.lastAsked <= 1 ? Math.min(2 * this.stride, MOST_POLLS) : 1;
    this.lastAsked = now;
    if (now - this.lastTried < MILLISECONDS_BETWEEN) return this.stride;
    const holds = this.holds();
    this.lastTried = Date.now();
    return holds ? this.stride : 0;
  }

  /** Has the next poll try the address, however recent the last try. */
  doubt(): void {
    this.lastTried = 0;
  }

  private holds(): boolean {
    try {
      if (this.address) download(this.address);
      return true;
    } catch {
      this.address = undefined;
      return false;
    }
  }
}
