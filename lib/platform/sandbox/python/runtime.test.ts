import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { AppError } from '@/lib/base/errors'
import { NO_PYTHON, runCode, useHome } from '@/test/sandbox'
import { workflowFolder } from './folder'

useHome()

const python = (code, options?) => runCode('python', code, options)

describe.skipIf(NO_PYTHON)('Python', () => {
  test('reads inputs and paths, and keeps prints and warnings in order', async () => {
    const inputs = { hosts: [{ ip: '10.0.0.1' }], text: '排查\0\ud800', large: 1e20 }
    const result = await python(
      `import sys
print("one"); print("二", file=sys.stderr); print("three", end="")
outputs = {**inputs, "paths": [get_path("$.hosts.0.ip"), get_path("hosts.1.ip"), get_path("a", {"a": (1,)})]}
outputs["cancelled"] = [cancelled(), is_cancelled()]`,
      { inputs },
    )
    expect(result).toEqual({
      outputs: { ...inputs, paths: ['10.0.0.1', null, [1]], cancelled: [false, false] },
      log: 'one\n二\nthree',
    })
  })

  test('sys.exit() ends the node with what it has, as in Flocks', async () => {
    const { outputs } = await python('import sys\noutputs["a"] = 1\nsys.exit()\noutputs["b"] = 2')
    expect(outputs).toEqual({ a: 1 })
    expect((await python('outputs["a"] = 1\nraise SystemExit(0)')).outputs).toEqual({ a: 1 })
  })

  test('an error has the innermost line of the code, and a traceback without the runner', async () => {
    const { error, log } = await python('import json\nprint("so far")\ndef f():\n    json.loads("")\nf()')
    expect(error).toEqual({
      code: 'code-error',
      message: expect.stringMatching(/^Line 4: JSONDecodeError: /),
    })
    expect(log).toMatch(/^so far\nTraceback.*\n {2}File "<code>", line 5, in <module>\n {4}f\(\)\n/)
  })

  test.each([
    ['a = 1\nif a\n  pass', 'syntax-error', /^Line 2: SyntaxError/],
    ['outputs["a"] = [{"b": {1}}]', 'code-bad-outputs', /^outputs\['a'\]\[0\]\['b'\] .*\(set\)/],
    ['outputs["a"] = float("nan")', 'code-bad-outputs', /\(nan\)/],
    ['outputs["a"] = 2 ** 53', 'code-bad-outputs', /int beyond/],
    ['outputs = [1]', 'code-bad-outputs', /type list/],
    ['import sys\nsys.exit(1)', 'code-error', /^Line 2: SystemExit: 1/],
    ['raise SystemExit("scan failed")', 'code-error', /^Line 1: SystemExit: scan failed/],
    ['import os\nos._exit(3)', 'code-crashed', /exit 3/],
  ])('%j fails with its cause', async (code, errorCode, message) => {
    expect((await python(code)).error).toEqual({ code: errorCode, message: expect.stringMatching(message) })
  })

  const CHECK = 'def check(*_):\n    raise ValueError("lost")\nasync def later(): check()\n'
  const POOL = 'from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor(2) as pool:\n    '
  const OLD_POOL = 'from multiprocessing.pool import ThreadPool\npool = ThreadPool(1)\n'

  test.each([
    'import threading\nthreading.Thread(target=check).start()',
    `${POOL}kept = pool.submit(check)`,
    `${POOL}pool.map(check, [1])`,
    `${OLD_POOL}pool.apply_async(check).wait()`,
    'import asyncio\nasync def main(): await asyncio.wait([asyncio.create_task(later())])\nasyncio.run(main())',
  ])('an exception that nobody looks at fails the step: %j', async (code) => {
    const { error } = await python(CHECK + code)
    expect(error).toEqual({ code: 'code-error', message: 'Line 2: ValueError: lost' })
  })

  test('so does a coroutine that nobody awaits', async () => {
    expect((await python(`${CHECK}kept = later()`)).error.message).toContain("'later' was never awaited")
  })

  test('an exception that is looked at does not', async () => {
    const result = await python(`${CHECK}import asyncio, contextlib, sys, threading
${POOL}pool.submit(check).exception()
    with contextlib.suppress(ValueError): list(pool.map(check, range(9)))
${OLD_POOL}with contextlib.suppress(ValueError): pool.map(check, range(9))
pool.close()
async def main(): await asyncio.gather(later(), later(), asyncio.get_running_loop().run_in_executor(None, check))
with contextlib.suppress(ValueError): asyncio.run(main())
threading.Thread(target=sys.exit).start()`)
    expect(result).toEqual({ outputs: {}, log: '' })
  })

  test('a failed tool raises with its own code, unless it is run safely', async () => {
    const call = async ({ name, args }) => {
      if (name === 'echo') return args
      throw new AppError('siem-down', 'The SIEM is down.', { kind: 'unavailable' })
    }
    const safe = await python('outputs["r"] = [tool.run_safe("echo", name="二"), tool.run_safe("siem")]', {
      call,
    })
    expect(safe.outputs.r).toEqual([
      { success: true, text: '{"name": "二"}', obj: { name: '二' }, error: null },
      { success: false, text: '', obj: null, error: 'The SIEM is down.' },
    ])
    const { error } = await python('\ntool.run("siem")', { call })
    expect(error).toEqual({ code: 'siem-down', message: 'Line 2: The SIEM is down.' })
  })

  test('threads get their own replies, and the same keys whatever their order', async () => {
    const code = `from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(8) as pool:
    outputs["keys"] = dict(pool.map(lambda n: (n, tool.run("t", n=n)), inputs["order"]))`
    const call = async ({ args, key }) => `${args.n} ${key}`
    const order = [...'abcdefghijklmnop']
    const first = await python(code, { inputs: { order }, call })
    const second = await python(code, { inputs: { order: order.toReversed() }, call })
    expect(second.outputs).toEqual(first.outputs)
    expect(Object.values(first.outputs.keys).map((reply) => reply[0])).toEqual(order)
    expect(new Set(Object.values(first.outputs.keys).map((reply) => reply.slice(2))).size).toBe(16)
  })

  test('locks, SQLite, pickle, subprocesses and process pools work', async () => {
    const result = await python(`import fcntl, multiprocessing, pickle, sqlite3, subprocess, sys, tempfile
class Alert: pass
def double(n): return 2 * n
with tempfile.TemporaryFile() as file: fcntl.flock(file, fcntl.LOCK_EX)
with multiprocessing.get_context("fork").Pool(2) as pool: outputs["pool"] = pool.map(double, [1, 2])
outputs["sql"] = sqlite3.connect("a.db").execute("select 1").fetchone()
outputs["pickle"] = type(pickle.loads(pickle.dumps(Alert()))).__name__
outputs["child"] = subprocess.check_output([sys.executable, "-c", "print(1)"], text=True)`)
    expect(result).toEqual({ outputs: { pool: [2, 4], sql: [1], pickle: 'Alert', child: '1\n' }, log: '' })
  })

  test('the Flocks stand-ins lead to a folder that lasts, and that no other workflow sees', async () => {
    const code = `from flocks.config import Config
from flocks.workspace.manager import WorkspaceManager
file = WorkspaceManager.get_instance().get_workspace_dir() / "seen"
open(file, "a").write("x")
outputs = {"seen": file.read_text(), "data": str(Config().get_global().data_dir), "dir": inputs["_workflow_dir"]}`
    await python(code, { workflowId: 'a' })
    expect((await python(code, { workflowId: 'a' })).outputs).toEqual({
      seen: 'xx',
      data: '/workflow/.flocks/data',
      dir: '/workflow',
    })
    expect((await python(code, { workflowId: '../a' })).outputs.seen).toBe('x')
    expect(readFileSync(`${workflowFolder('a')}/home/.flocks/workspace/seen`, 'utf8')).toBe('xx')
  })
})
