/**
 * Runs inside QuickJS, from its source text, so it can use nothing else of this file or of Node.
 * @param {(line: string) => void} send
 * @param {() => string} receive
 * @param {number} valueLevels
 * @param {() => unknown[]} unhandled
 */
export function prelude(send, receive, valueLevels, unhandled) {
  const { parse, stringify } = JSON
  const scope = /** @type {any} */ (globalThis)
  /** @param {unknown} value */
  const kindOf = (value) => Object.prototype.toString.call(value).slice(8, -1)
  let calls = 0
  let readOutputs = () => scope.outputs
  /** @type {{ returned: unknown } | { error: unknown, fault?: string } | undefined} */
  let result

  /**
   * Throws on whatever `JSON.stringify` would drop or change.
   * @param {any} value
   * @param {(string | number)[]} path
   */
  function check(value, path) {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return
    if (Number.isFinite(value)) return
    const kind = kindOf(value)
    if (kind === 'Date' && Number.isFinite(value.getTime())) return
    if (kind !== 'Array' && kind !== 'Object') {
      const what = kind === 'Number' || kind === 'Undefined' || kind === 'Date' ? String(value) : kind
      const where = path.map((key, at) => (at ? `[${stringify(key)}]` : key)).join('')
      const error = new TypeError(`${where} cannot be sent as JSON (${what})`)
      throw Object.assign(error, { unfit: { fault: 'not-json', path: where, message: what } })
    }
    if (path.length > valueLevels) {
      const error = new TypeError(`${path[0]} contains itself or has more than ${valueLevels} levels`)
      throw Object.assign(error, { unfit: { fault: 'depth' } })
    }
    for (const key of kind === 'Array' ? value.keys() : Object.keys(value)) {
      path.push(key)
      check(value[key], path)
      path.pop()
    }
  }

  /**
   * @param {string} method
   * @param {unknown} name
   * @param {object} given
   */
  function call(method, name, given) {
    if (typeof name !== 'string') throw new TypeError("a tool's name must be a string")
    if (kindOf(given) !== 'Object') throw new TypeError('the arguments must be an object')
    const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
    check(args, ['arguments'])
    send(stringify({ type: 'call', id: ++calls, method, name, args }))
    const { id, value, error } = parse(receive())
    if (!error) return value
    throw Object.assign(new Error(error.message), { name: 'ToolError', code: error.code, callId: id })
  }

  /** @param {any} value */
  function show(value) {
    if (typeof value !== 'object' || value === null || value instanceof Error) return String(value)
    try {
      return stringify(value, (_, item) => {
        if (item instanceof Map || item instanceof Set) return [...item]
        const plain = typeof item === 'object' || typeof item === 'boolean' || Number.isFinite(item)
        return plain && !(item instanceof RegExp || item instanceof Error) ? item : String(item)
      })
    } catch {
      return String(value)
    }
  }

  /** @param {unknown[]} values */
  const log = (...values) => send(stringify({ type: 'print', text: `${values.map(show).join(' ')}\n` }))
  scope.console = { log, info: log, warn: log, error: log, debug: log }
  scope.outputs = {}
  // Cancelling ends the process, so code that can still ask has not been cancelled.
  scope.cancelled = scope.is_cancelled = () => false
  scope.get_path = (/** @type {string} */ path, data = scope.inputs) => {
    const rest = path.trim().replace(/^\$(\.|$)/, '')
    return (rest ? rest.split('.') : []).reduce((value, part) => {
      if (Array.isArray(value)) return /^\d+$/.test(part) ? (value[Number(part)] ?? null) : null
      return kindOf(value) === 'Object' && Object.hasOwn(value, part) ? value[part] : null
    }, data)
  }
  scope.tool = {
    run: (/** @type {string} */ name, args = {}) => call('tool', name, args),
    run_safe(/** @type {string} */ name, args = {}) {
      try {
        const obj = call('tool', name, args)
        const text = typeof obj === 'string' ? obj : obj === null ? '' : stringify(obj)
        return { success: true, text, obj, error: null }
      } catch (error) {
        return { success: false, text: '', obj: null, error: /** @type {Error} */ (error).message }
      }
    },
  }
  scope.llm = {
    ask: (/** @type {string} */ prompt, /** @type {object | number} */ options = {}, more = {}) =>
      call('llm', '', {
        ...(typeof options === 'object' ? options : { temperature: options }),
        ...more,
        prompt,
      }),
  }

  /**
   * @param {any} error
   * @param {string} [fault]
   */
  function failure(error, fault = 'error') {
    const message = error instanceof Error ? String(error) : `Uncaught ${show(error)}`
    const frames = String(error?.stack ?? '')
      .split('\n')
      .flatMap((frame) => {
        const [, name, line] = /^\s*at (?:(.*) \()?code:(\d+)/.exec(frame) ?? []
        return line ? [{ line: Number(line), name: name?.startsWith('<') ? '' : name }] : []
      })
    const lines = frames
      .slice(0, 20)
      .map(({ name, line }) => `    at line ${line}${name ? `, in ${name}` : ''}\n`)
    if (frames.length > 20) lines.push(`    … and ${frames.length - 20} more\n`)
    return {
      type: 'failed',
      fault: /^\w+Error: stack overflow$/.test(message)
        ? 'recursion'
        : /^InternalError: (out of memory|string too long)$/.test(message)
          ? 'memory'
          : fault,
      message,
      line: frames[0]?.line,
      callId: error?.name === 'ToolError' && Number.isInteger(error.callId) ? error.callId : null,
      traceback: `${message}\n${lines.join('')}`,
    }
  }

  function ending() {
    if (result && 'error' in result) return failure(result.error, result.fault)
    const rejections = unhandled()
    if (rejections.length > 0) return failure(rejections[0])
    if (!result) return { type: 'failed', fault: 'never-settles' }
    const outputs = readOutputs() ?? {}
    const { returned } = result
    if (returned !== outputs && kindOf(returned) === 'Object') return { type: 'failed', fault: 'returned' }
    if (kindOf(outputs) !== 'Object') return { type: 'failed', fault: 'not-object', message: kindOf(outputs) }
    check(outputs, ['outputs'])
    return { type: 'done', outputs }
  }

  /**
   * Every step starts from the same memory, so the engine's own generator would repeat itself. This is sfc32.
   * @param {number[]} seed
   */
  function randomFrom([a = 0, b = 0, c = 0, count = 0]) {
    return () => {
      const next = (a + b + count) | 0
      count = (count + 1) | 0
      a = b ^ (b >>> 9)
      b = (c + (c << 3)) | 0
      c = (((c << 21) | (c >>> 11)) + next) | 0
      return (next >>> 0) / 2 ** 32
    }
  }

  return {
    /**
     * @param {(expose: (read: () => unknown) => void) => Promise<unknown>} body
     * @param {string} inputs
     * @param {number[]} seed
     */
    async start(body, inputs, ...seed) {
      Math.random = randomFrom(seed)
      try {
        scope.inputs = parse(inputs)
        const returned = await body((read) => {
          readOutputs = read
        })
        result = { returned }
      } catch (error) {
        result = { error }
      }
    },
    /**
     * @param {any} error
     * @param {string} code
     */
    refuse(error, code) {
      const lines = code.split('\n').length
      // Past the last line, the complaint is about the wrapper's closing brackets.
      if (error?.lineNumber > lines) {
        error.message = 'a bracket is unmatched, or the code ends too early'
        error.stack = `at code:${lines}`
      }
      result = { error, fault: 'syntax' }
    },
    ending() {
      try {
        return stringify(ending())
      } catch (/** @type {any} */ error) {
        return stringify(error?.unfit ? { type: 'failed', ...error.unfit } : failure(error))
      }
    },
  }
}
