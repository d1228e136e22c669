// Runs one piece of code after another, each on the memory of a QuickJS that has run no code yet.
import { getRandomValues } from 'node:crypto'
import { setPriority } from 'node:os'
import { Worker } from 'node:worker_threads'
import variant from '@jitl/quickjs-wasmfile-release-sync'
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core'
import { readLine, writeLine } from './channel.mjs'
import { watchEnginePromises } from './engine-promises.mjs'
import { prelude } from './prelude.mjs'
import { watchRejections } from './rejections.mjs'

const PAGE_BYTES = 64 * 1024
const FIRST_BYTES = 16 * 1024 * 1024
/** WebAssembly memory never shrinks, so a process that has grown past this is replaced. */
const REUSABLE_BYTES = 64 * 1024 * 1024

/** @type {{ memoryBytes: number, stackBytes: number, valueLevels: number, parent: number }} */
const { memoryBytes, stackBytes, valueLevels, parent } = JSON.parse(process.argv[2] ?? '')

// QuickJS's own memory limit misses large allocations; the size of its whole memory cannot.
const wasmMemory = new WebAssembly.Memory({
  initial: FIRST_BYTES / PAGE_BYTES,
  maximum: memoryBytes / PAGE_BYTES,
})
// Out of memory, QuickJS may be unable even to make the error that says so.
let growthRefused = false
const grow = wasmMemory.grow.bind(wasmMemory)
wasmMemory.grow = (pages) => {
  growthRefused = true
  const before = grow(pages)
  growthRefused = false
  return before
}

const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }))
new Worker(new URL('./orphan-watch.mjs', import.meta.url), { workerData: parent }).unref()
try {
  setPriority(10)
} catch {
  // It is lower already.
}

const vm = quickJs.newRuntime({ maxStackSizeBytes: stackBytes }).newContext()
const send = vm.newFunction('send', (line) => writeLine(vm.getString(line)))
const receive = vm.newFunction('receive', () => vm.newString(readLine()))
const install = vm.unwrapResult(vm.evalCode(`(${prelude})`, 'paicha'))
const unhandled = vm.unwrapResult(vm.evalCode(`(${watchRejections})()`, 'paicha'))
const api = vm.unwrapResult(
  vm.callFunction(install, vm.undefined, send, receive, vm.newNumber(valueLevels), unhandled),
)
// All of the engine's state is in this memory. Putting it back is quicker than making a new runtime.
const untouched = usedMemory()

for (;;) {
  serveOne()
  new Uint8Array(wasmMemory.buffer).set(untouched)
}

/**
 * A copy that ends a page past the last byte written, which is the allocator's mark at the end of its heap.
 * @returns {Uint8Array}
 */
function usedMemory() {
  const { buffer } = wasmMemory
  const blank = Buffer.alloc(PAGE_BYTES)
  let end = buffer.byteLength
  while (blank.equals(new Uint8Array(buffer, end - PAGE_BYTES, PAGE_BYTES))) end -= PAGE_BYTES
  return new Uint8Array(buffer.slice(0, end + PAGE_BYTES))
}

/** @returns {void} */
function serveOne() {
  const [code, inputs] = [JSON.parse(readLine()), readLine()]
  try {
    const ending = run(code, inputs)
    const reusable = wasmMemory.buffer.byteLength <= REUSABLE_BYTES && !growthRefused
    const starved = growthRefused && /^{"type":"failed","fault":"(error|never-settles)"/.test(ending)
    writeLine(`${ending.slice(0, -1)},${starved ? '"fault":"memory",' : ''}"reusable":${reusable}}`)
  } catch (error) {
    // A RangeError is Node's own stack, which some of QuickJS's built-ins use up before theirs.
    const fault = growthRefused ? 'memory' : error instanceof RangeError ? 'recursion' : 'error'
    writeLine(JSON.stringify({ type: 'failed', fault, message: String(error) }))
    // The server ends this process once it has read that.
    for (;;) readLine()
  }
}

/**
 * @param {string} code
 * @param {string} inputs
 * @returns {string} the last message
 */
function run(code, inputs) {
  const strict = /^\s*(['"])use strict\1/.test(code) ? '"use strict";' : ''
  // On the code's first line, to keep its numbers. The closure also sees `outputs` if it is redeclared.
  const source = `(async function(){${strict}arguments[0](()=>outputs);${code}\n})`
  const compiled = vm.evalCode(watchEnginePromises(source), 'code', { type: 'global' })
  const body = compiled.error ?? compiled.value
  const text = vm.newString(compiled.error ? code : inputs)
  const seed = [...getRandomValues(new Int32Array(4))].map((part) => vm.newNumber(part))
  vm.callMethod(api, compiled.error ? 'refuse' : 'start', [body, text, ...seed]).dispose()
  body.dispose()
  text.dispose()
  vm.unwrapResult(vm.runtime.executePendingJobs())
  return vm.unwrapResult(vm.callMethod(api, 'ending')).consume((line) => vm.getString(line))
}
