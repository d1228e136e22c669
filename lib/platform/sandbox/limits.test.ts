import { describe, expect, test } from 'vitest'
import { CODE_LANGUAGES, NO_PYTHON, runCode, useHome } from '@/test/sandbox'
import { CODE_LIMITS } from './limits'
import { inSlot } from './slots'

useHome()

const PAST_A_LIMIT = [
  {
    limit: 'memory',
    named: /limit of (512|256) MB/,
    python: 'hog = []\nwhile True: hog.append(bytes(10 ** 7))',
    javascript: 'const hog = []\nfor (;;) hog.push(new ArrayBuffer(1e7))',
  },
  {
    limit: 'print',
    named: /limit of 1 MB/,
    python: 'while True: print("x" * 1000)',
    javascript: 'for (;;) console.log("x".repeat(1000))',
  },
  {
    limit: 'size',
    named: /limit of 8 MB/,
    python: 'outputs["a"] = "x" * 9_000_000',
    javascript: 'outputs.a = "x".repeat(9e6)',
  },
  {
    limit: 'recursion',
    named: /^Line 1: .*limit of (1000 calls|256 KB of stack)/,
    python: 'def f(): f()\nf()',
    javascript: 'function f() { f() }\nf()',
  },
  {
    limit: 'depth',
    named: /contains itself/,
    python: 'outputs["a"] = outputs',
    javascript: 'outputs.a = outputs',
  },
]

describe.each(CODE_LANGUAGES)('%s', (language) => {
  test.each(PAST_A_LIMIT)(
    'past the $limit limit it fails and names it, and the next step runs',
    async (each) => {
      const { error } = await runCode(language, each[language])
      expect(error).toEqual({ code: `code-${each.limit}-limit`, message: expect.stringMatching(each.named) })
      expect((await runCode(language, 'outputs["a"] = 1')).outputs).toEqual({ a: 1 })
    },
  )

  test('just inside the limits, inputs, calls, outputs and prints arrive whole', async () => {
    const inputs = { text: '排x'.repeat(2_000_000), printed: 'y'.repeat(CODE_LIMITS.printBytes - 1) }
    const code = {
      python: 'print(inputs["printed"]); outputs = tool.run("echo", text=inputs["text"])',
      javascript: 'console.log(inputs.printed); outputs = tool.run("echo", {text: inputs.text})',
    }[language]
    const { outputs, error, log } = await runCode(language, code, { inputs })
    expect(error).toBeUndefined()
    // Not toBe, whose failure would print megabytes.
    expect([outputs.text === inputs.text, log === `${inputs.printed}\n`]).toEqual([true, true])
  })
})

test.skipIf(NO_PYTHON)('Python cannot start threads without end', async () => {
  const code = 'import threading, time\nwhile True: threading.Thread(target=time.sleep, args=(60,)).start()'
  expect((await runCode('python', code)).error).toMatchObject({ code: 'code-process-limit' })
})

test('code cannot call tools without end, even if it ignores their errors', async () => {
  const { error } = await runCode('javascript', 'for (;;) tool.run_safe("echo")')
  expect(error).toEqual({ code: 'code-call-limit', message: expect.stringContaining('10,000') })
})

test('with every slot taken a step waits its turn, and can be cancelled while it waits', async () => {
  const never = new AbortController().signal
  const releases = []
  const hold = () => inSlot('python', never, () => new Promise((resolve) => releases.push(resolve)))
  const holders = Array.from({ length: CODE_LIMITS.children }, hold)
  const cancel = new AbortController()
  const started = []
  const cancelled = inSlot('python', cancel.signal, async () => started.push('cancelled'))
  const patient = inSlot('python', never, async () => started.push('patient'))
  cancel.abort(new Error('cancelled'))
  await expect(cancelled).rejects.toThrow('cancelled')
  expect(started).toEqual([])
  for (const release of releases) release()
  await Promise.all([...holders, patient])
  expect(started).toEqual(['patient'])
})
