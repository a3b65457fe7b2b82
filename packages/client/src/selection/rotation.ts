const START_MAX = 2 ** 20

/** Takes turns through a list. It starts at a random place, so that short-lived producers do not all hit one queue. */
export class Rotation {
  #turn: number

  /** `random` is from 0 up to 1. */
  constructor(random: number) {
    this.#turn = Math.floor(random * START_MAX)
  }

  /** The next item that is acceptable. Skipped ones use up their turn, or their share would all go to one neighbour. */
  next<Item>(items: readonly Item[], accepts: (item: Item) => boolean = () => true): Item | undefined {
    for (let left = items.length; left > 0; left--) {
      const item = items[this.#turn++ % items.length]
      if (item !== undefined && accepts(item)) return item
    }
    return undefined
  }
}
