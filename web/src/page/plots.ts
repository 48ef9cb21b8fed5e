// The plots so far, one at a time.

import { byId, element, save } from "../dom";
import { announce } from "./tabs";

const MOST_PLOTS = 100;
const PNG_WIDTH = 1600;

export class Plots {
  private addresses: string[] = [];
  private position = 0;
  private readonly picture = byId<HTMLImageElement>("plot");

  constructor() {
    byId("previous-plot").onclick = () => this.turnTo(this.position - 1);
    byId("next-plot").onclick = () => this.turnTo(this.position + 1);
    byId("save-png").onclick = () => this.savePng();
    byId("save-svg").onclick = () => this.saveSvg();
  }

  add(address: string, replaces: boolean): void {
    if (replaces) this.addresses.pop();
    this.addresses = [...this.addresses, address].slice(-MOST_PLOTS);
    this.turnTo(this.addresses.length - 1);
    announce("plots");
  }

  private turnTo(position: number): void {
    const address = this.addresses[position];
    if (!address) return;
    this.position = position;
    this.picture.src = address;
    this.picture.alt = `Plot ${position + 1}`;
    byId("plot-count").textContent = `${position + 1} of ${this.addresses.length}`;
    byId("previous-plot").ariaDisabled = String(position === 0);
    byId("next-plot").ariaDisabled = String(position === this.addresses.length - 1);
    byId("save-svg").hidden = !address.startsWith("data:image/svg");
    byId("plots").classList.remove("empty");
  }

  private async saveSvg(): Promise<void> {
    save(`plot-${this.position + 1}.svg`, await (await fetch(this.picture.src)).blob());
  }

  private async savePng(): Promise<void> {
    await this.picture.decode();
    const height = (PNG_WIDTH * this.picture.naturalHeight) / this.picture.naturalWidth;
    const canvas = element("canvas", { width: PNG_WIDTH, height });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(this.picture, 0, 0, canvas.width, canvas.height);
    canvas.toBlob((blob) => blob && save(`plot-${this.position + 1}.png`, blob));
  }
}
