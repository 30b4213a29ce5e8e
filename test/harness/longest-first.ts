import { BaseSequencer } from "vitest/node";

/** Files that wait on real clocks start first, so that the rest run meanwhile. The shortest fill the end. */
const order = [/over-time/, /test\/package\//, /browser\/(captures|faults|wallet|acting)/, /runtimes/, /browser/, /./];

export class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) =>
      order.findIndex((pattern) => pattern.test(moduleId.slice(this.ctx.config.root.length)));
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}
