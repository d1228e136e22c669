import { expect, test } from 'vitest'
import { AppError } from '@/lib/base/errors'
import { runCode } from '@/test/sandbox'

const javascript = (code, options?) => runCode('javascript', code, options)

test('reads inputs and paths, and keeps what it logs', async () => {
  const inputs = { hosts: [{ ip: '10.0.0.1' }], text: '排查\0\ud800😀' }
  const result = await javascript(
    `console.log('one', {a: [1]}, new Set([2])); console.error('二')
outputs = {...inputs, paths: [get_path('$.hosts.0.ip'), get_path('hosts.1.ip'), get_path('a', {a: 1})]}
outputs.rest = [cancelled(), new Date(0), await Promise.resolve(1)] // the end`,
    { inputs },
  )
  expect(result).toEqual({
    outputs: { ...inputs, paths: ['10.0.0.1', null, 1], rest: [false, '1970-01-01T00:00:00.000Z', 1] },
    log: 'one {"a":[1]} [2]\n二\n',
  })
})

test('outputs may be declared again, and return ends the code early', async () => {
  expect((await javascript('const outputs = {a: 1}\nreturn\noutputs.b = 2')).outputs).toEqual({ a: 1 })
})

test('promises that nothing awaits still finish, and a handled rejection is no failure', async () => {
  const { outputs } = await javascript(`const seen = outputs.seen = []
async function fail() { throw new Error('handled') }
fail().catch(({message}) => { seen.push(message) })
;[1, 2].forEach(async (n) => { seen.push(await n) })
if (false); else(seen?.push('first'))`)
  expect(outputs.seen).toEqual(['first', 'handled', 1, 2])
})

const CHECK = 'async function check() {\n  await 0; throw new Error("lost")\n}\n'

test.each([
  'const stored = check()',
  'const hits = outputs.hits = []; const all = [1, 2].map(async () => hits.push(await check()))',
  'new Set([1]).forEach(check)',
  'outputs.hits = [].concat([1].filter(check).length)',
  'void check()',
  'inputs && check()',
  'const chain = check().then(() => 1).finally(() => 2)',
  'const same = Promise.resolve(check())',
  'const all = Promise.all([check()])',
  'const made = new Promise((resolve) => resolve(check()))',
  'const again = check().catch((error) => { throw error })',
  'const outer = async () => check(); const stored = outer()',
  'const stored = ({ async scan() { await check() } }).scan()',
  'class A { static async #scan() { return check() } static stored = A.#scan() }',
  'async function* pages() { yield await check() } const first = pages().next()',
  'const [a, b] = [check(), check()]; try { await a } catch {}',
])('a rejection that nobody awaits fails the step: %s', async (code) => {
  expect((await javascript(CHECK + code)).error).toEqual({
    code: 'code-error',
    message: 'Line 2: Error: lost',
  })
})

test.each([
  'const stored = Promise.reject()',
  'const stored = new Promise(() => inputs.a.b)',
  'const load = async () => import("fs"), stored = import("os")',
])('so does %s', async (code) => {
  expect((await javascript(code)).error.code).toBe('code-error')
})

test.each([
  'eval("(async () => { throw 1 })()")',
  'globalThis["ev" + "al"]("(async () => { throw 1 })()")',
  'new Function("(async () => { throw 1 })()")()',
  '(() => {}).constructor("import(`fs`)")()',
  '(function* () {}).constructor("(async () => { throw 1 })()")().next()',
  'arguments.callee.constructor("throw 1")()',
])('code made from text, whose rejection nothing would see, is refused: %s', async (code) => {
  expect((await javascript(code)).error.message).toContain('Line 1: EvalError: eval is not available')
})

test('new Function still makes a plain function', async () => {
  const code = 'const f = new Function("n", "return n + 1"); outputs.found = [f(1), f instanceof Function]'
  expect((await javascript(code)).outputs).toEqual({ found: [2, true] })
})

test.each([
  'const stored = check(); for (let n = 0; n < 20; n++) await n; try { await stored } catch {}',
  'await Promise.allSettled([check(), check()])',
  'await Promise.all([check(), check()]).catch(() => {})',
  'await Promise.any([check(), 1]); await Promise.race([1, check()])',
  'const outer = async () => check(); outer().then(null, () => {})',
  'try { for await (const each of [check()]); } catch {}',
  'async function* pages() { yield check() } try { for await (const page of pages()); } catch {}',
])('one that is handled does not: %s', async (code) => {
  expect(await javascript(CHECK + code)).toEqual({ outputs: {}, log: '' })
})

test('async functions of every form keep their meaning', async () => {
  const { outputs } = await javascript(`const early = hoisted(1)
async function hoisted(a, b = a + 1) /* ( */
{ var a; return [a, b, arguments.length] }async function next() {}
class A { async get() { return this.n } }
class B extends A { n = 3; async get() { return await super.get() + 1 } field = async () => this.n }
const object = { async async() { return 5 }, async ['a' + 'b']({ n }) { return n }, plain: async function f(n) { return n ? f(n - 1) : 7 } }
const curried = async a => async b => a + b
const block = async () => { return 9 }
[0].at(0)
const made = [early, new B().get(), new B().field(), object.async(), object.ab({ n: 6 }), object.plain(2)]
outputs.all = await Promise.all([...made, (await curried(3))(5), block(), block.name, early instanceof Promise])`)
  expect(outputs.all).toEqual([[1, 2, 1], 4, 3, 5, 6, 7, 8, 9, 'block', true])
})

test('nothing carries over to the next step', async () => {
  expect((await javascript('globalThis.left = 1; Array.prototype.left = 1')).outputs).toEqual({})
  const { outputs } = await javascript('outputs.left = [typeof left, typeof [].left]')
  expect(outputs.left).toEqual(['undefined', 'undefined'])
})

test('each step draws random numbers of its own, and reads the present time', async () => {
  const code = 'outputs.drawn = Array.from({length: 200}, Math.random); outputs.now = Date.now()'
  const [first, before, second] = [await javascript(code), Date.now(), await javascript(code)]
  const drawn = [...first.outputs.drawn, ...second.outputs.drawn]
  expect(new Set(drawn).size).toBeGreaterThan(390)
  expect(new Set(drawn.map((each) => Math.floor(each * 4)))).toEqual(new Set([0, 1, 2, 3]))
  expect(second.outputs.now).toBeGreaterThanOrEqual(before)
})

test('a step that filled the memory leaves nothing in the next one’s buffers', async () => {
  await javascript('globalThis.kept = Array.from({length: 40}, () => new Uint8Array(500_000).fill(7))')
  const { outputs } = await javascript(
    'outputs.dirty = Array.from({length: 5}, () => new Uint8Array(2_000_000)).some((each) => each.includes(7))',
  )
  expect(outputs.dirty).toBe(false)
})

test('an error has the innermost line of the code', async () => {
  const { error, log } = await javascript('console.log("so far")\nfunction f() {\n  inputs.a.b\n}\nf()')
  expect(error).toEqual({ code: 'code-error', message: expect.stringMatching(/^Line 3: TypeError: /) })
  expect(log).toMatch(/^so far\nTypeError.*\n {4}at line 3, in f\n {4}at line 5\n$/)
})

test.each([
  ['let a = 1\nlet b = = 2', 'syntax-error', /^Line 2: SyntaxError/],
  ['if (true) {\n  let a', 'syntax-error', /^Line 2: SyntaxError: a bracket is unmatched/],
  ['async function main() {\n  throw new Error("lost")\n}\nmain()', 'code-error', /^Line 2: Error: lost/],
  ['[1].forEach(async () => {\n  inputs.a.b\n})', 'code-error', /^Line 2: TypeError/],
  ['let text = "x"\nfor (;;) text += text', 'code-memory-limit', /^Line 2: .*256 MB/],
  ['throw "no"', 'code-error', /Uncaught no/],
  ['await new Promise(() => {})', 'code-error', /nothing can settle/],
  [
    'async function f() {\n  await 0\n  throw new Error("late")\n}\nawait f()',
    'code-error',
    /^Line 3: Error: late/,
  ],
  ['outputs.a = [{b: undefined}]', 'code-bad-outputs', /^outputs\["a"\]\[0\]\["b"\] .*\(undefined\)/],
  ['outputs.a = 0 / 0', 'code-bad-outputs', /\(NaN\)/],
  ['outputs.a = new Map()', 'code-bad-outputs', /\(Map\)/],
  ['outputs = [1]', 'code-bad-outputs', /type Array/],
  ['return {a: 1}', 'code-bad-outputs', /would be lost/],
])('%j fails with its cause', async (code, errorCode, message) => {
  expect((await javascript(code)).error).toEqual({ code: errorCode, message: expect.stringMatching(message) })
})

test('a failed tool throws with its own code, unless it is run safely', async () => {
  const call = async ({ name, args }) => {
    if (name === 'echo') return args
    throw new AppError('siem-down', 'The SIEM is down.', { kind: 'unavailable' })
  }
  const safe = await javascript('outputs.r = [tool.run_safe("echo", {a: "二"}), tool.run_safe("siem")]', {
    call,
  })
  expect(safe.outputs.r).toEqual([
    { success: true, text: '{"a":"二"}', obj: { a: '二' }, error: null },
    { success: false, text: '', obj: null, error: 'The SIEM is down.' },
  ])
  const { error } = await javascript('\ntool.run("siem")', { call })
  expect(error).toEqual({ code: 'siem-down', message: 'Line 2: The SIEM is down.' })
})
