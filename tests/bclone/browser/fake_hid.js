// A scripted WebHID device that follows the Wii Balance Board's protocol, and a simulated person on it.
(() => {
  const hex = (text) => text.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const REPLIES = ["0000F0002407BC118B06BA46520E6E18790D5D4D4C", "0000700034152E1F71140754510000000000000000"].map(hex);
  const TABLE = [
    [0x07bc, 0x0e6e, 0x152e],
    [0x118b, 0x1879, 0x1f71],
    [0x06ba, 0x0d5d, 0x1407],
    [0x4652, 0x4d4c, 0x5451],
  ];
  const EMPTY_KG = [-3, 1, -2, 0.5];
  const SIDES = { left: [-1, 0], right: [1, 0], forward: [0, 1], back: [0, -1] };
  const fake = {
    kind: "board",
    kg: 0,
    stance: [12, -8],
    lean: null,
    reach: { left: 45, right: 90, forward: 60, back: 50 },
    reaction: 0.5,
    stepsOffAt: null,
    speed: 1,
    silent: false,
    acknowledges: true,
    battery: 0x99,
    sent: [],
    clock: 0,
  };
  window.fake = fake;

  class Device extends EventTarget {
    vendorId = 0x057e;
    productId = 0x0306;
    opened = false;
    streaming = false;
    deaf = 1;
    kind = fake.kind;
    async open() {
      this.opened = true;
    }
    async close() {
      this.opened = this.streaming = false;
    }

    emit(reportId, bytes) {
      // In a larger buffer, as a browser may hand it over.
      const data = new DataView(Uint8Array.from([9, ...bytes]).buffer, 1);
      this.dispatchEvent(
        Object.defineProperty(Object.assign(new Event("inputreport"), { reportId, data }), "timeStamp", {
          value: fake.clock,
        }),
      );
    }

    async sendReport(id, payload) {
      const bytes = [...payload];
      fake.sent.push([id, ...bytes]);
      if (this.deaf-- > 0 || this.kind === "switched off") return;
      const later = (...report) => setTimeout(() => this.emit(...report), 2);
      if (id === 0x16 && fake.acknowledges) later(0x22, [0, 0, 0x16, this.kind === "remote" ? 7 : 0]);
      if (id === 0x12) this.streaming = bytes[1] === 0x32;
      if (id === 0x12 && bytes[1] === 0x34 && fake.battery)
        later(0x34, [0, 0, ...sensors(), 0x17, 0, fake.battery, ...Array(8).fill(0)]);
      if (id === 0x17 && bytes[3] === 0x24) for (const reply of REPLIES.toReversed()) later(0x21, reply);
      if (id === 0x17 && bytes[3] === 0xfa) {
        const identity = {
          board: "500 0FA 0000A4200402",
          nunchuk: "500 0FA 0000A4200000",
          remote: "F70 0FA 000000000000",
        }[this.kind];
        later(0x21, hex(`0000${identity.replaceAll(" ", "")}`.padEnd(42, "0")));
      }
    }
  }

  // Follows the arrow: after the reaction time, it takes a second to its reach.
  let cue = { direction: "", since: 0 };
  function cuedLean() {
    const direction = document.querySelector("[data-cue]")?.dataset.cue ?? "";
    if (direction !== cue.direction) cue = { direction, since: fake.clock };
    if (!direction) return [0, 0];
    if (direction === fake.stepsOffAt) Object.assign(fake, { kg: 0, stepsOffAt: null });
    const sides = direction.split("-");
    const share = Math.min(Math.max((fake.clock - cue.since) / 1000 - fake.reaction, 0), 1) / Math.sqrt(sides.length);
    return [0, 1].map((axis) => sides.reduce((mm, side) => mm + share * SIDES[side][axis] * fake.reach[side], 0));
  }

  function sensors() {
    const lean = fake.lean ?? cuedLean();
    const [x, y] = [0, 1].map(
      (axis) => (fake.stance[axis] + lean[axis] + 2 * Math.sin(fake.clock / (170 + 90 * axis))) / [216.5, 119][axis],
    );
    return [
      [1, 1],
      [1, -1],
      [-1, 1],
      [-1, -1],
    ].flatMap(([right, top], sensor) => {
      const kg = EMPTY_KG[sensor] + (fake.kg / 4) * (1 + right * x) * (1 + top * y);
      const [zero, half, full] = TABLE[sensor];
      const raw = Math.round(kg < 17 ? zero + (kg / 17) * (half - zero) : half + (kg / 17 - 1) * (full - half));
      return [raw >> 8, raw & 255];
    });
  }

  const hid = Object.assign(new EventTarget(), {
    async requestDevice() {
      fake.device = new Device();
      return [fake.device];
    },
  });
  Object.defineProperty(navigator, "hid", { value: hid });
  const announce = (type) => hid.dispatchEvent(Object.assign(new Event(type), { device: fake.device }));
  fake.unplug = () => fake.device.close().then(() => announce("disconnect"));
  fake.plugIn = () => hid.requestDevice().then(() => announce("connect"));
  fake.status = () => {
    fake.device.streaming = false;
    fake.device.emit(0x20, [0, 0, 2, 0, 0, 200]);
  };

  let count = 0;
  setInterval(() => {
    for (let each = 0; each < fake.speed && fake.device?.streaming && !fake.silent; each++) {
      fake.clock += 16;
      const faulty = { 0: [0, 0, 1, 2], 1: Array(10).fill(255) }[count++ % 25];
      fake.device.emit(0x32, faulty ?? [0, 0, ...sensors()]);
    }
  }, 16);
})();
