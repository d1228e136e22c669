/**
 * This build of QuickJS reports no unhandled rejection, so a check that threw would pass for a success.
 * Runs inside QuickJS, from its source text, so it can use nothing else of this file or of Node.
 * @returns {() => unknown[]} the reasons of the rejections that nothing has handled so far
 */
export function watchRejections() {
  const { prototype } = Promise
  const { then } = prototype
  /** @type {WeakSet<object>} */
  const handled = new WeakSet()
  /** @type {Map<object, unknown>} */
  const unhandled = new Map()
  let watching = false

  /** @param {Promise<unknown>} promise */
  function watch(promise) {
    // Watching makes a promise too.
    if (watching) return promise
    watching = true
    try {
      then.call(promise, undefined, (reason) => handled.has(promise) || unhandled.set(promise, reason))
    } finally {
      watching = false
    }
    return promise
  }

  // Under another constructor, every derived promise is made by this one, and `await` too calls `then`.
  globalThis.Promise = prototype.constructor = new Proxy(Promise, {
    construct: (...call) => watch(Reflect.construct(...call)),
  })
  // biome-ignore lint/suspicious/noThenProperty: it is the real one that is being watched.
  prototype.then = function (onValue, onReason) {
    handled.add(this)
    unhandled.delete(this)
    return /** @type {Promise<any>} */ (then.call(this, onValue, onReason))
  }
  const generators = Object.getPrototypeOf(async function* () {}).prototype
  for (const name of ['next', 'return', 'throw']) {
    const step = generators[name]
    generators[name] = /** @this {unknown} */ function (/** @type {unknown} */ value) {
      return watch(step.call(this, value))
    }
  }
  // Code that is made from text never passes engine-promises.mjs, so it may not make promises.
  const refuse = () => {
    throw new EvalError(
      'eval is not available, and new Function takes no async code. Write it as ordinary code',
    )
  }
  globalThis.eval = refuse
  for (const sample of [() => {}, function* () {}, async () => {}, async function* () {}]) {
    const maker = sample.constructor
    const make = (/** @type {unknown[]} */ parts) => {
      const texts = parts.map(String)
      return /^Async|\b(async|import)\b/.test(`${maker.name} ${texts}`) ? refuse() : maker(...texts)
    }
    const value = new Proxy(maker, {
      apply: (_, __, parts) => make(parts),
      construct: (_, parts) => make(parts),
    })
    Object.defineProperty(maker.prototype, 'constructor', { value })
  }
  globalThis.Function = /** @type {FunctionConstructor} */ (Function.prototype.constructor)
  Object.defineProperty(globalThis, '__paicha', { value: { watch } })
  return () => [...unhandled.values()]
}
