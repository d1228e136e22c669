import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createInterface } from 'node:readline'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { packageRoot } from '@/lib/platform/config/package-root'
import { temporaryFolder } from '@/test/folders'
import { descendantsOf, isRunning, NO_PYTHON, runCode, useHome } from '@/test/sandbox'
import { executePython } from './python/execute'
import { openWorkflowFolder } from './python/folder'
import { provenRuntime } from './python/runtime'
import { DEFAULT_PYTHON_SETTINGS } from './settings'

useHome()

/** Files that anyone may read, a variable and a server, all of which the test's own process can reach. */
async function canaries() {
  vi.stubEnv('PAICHA_CANARY', 'canary')
  const folders = [temporaryFolder(), process.env.PAICHA_HOME]
  for (const folder of folders) {
    chmodSync(folder, 0o755)
    writeFileSync(`${folder}/canary`, 'canary', { mode: 0o644 })
  }
  const seen = { connections: 0 }
  const server = createServer((_, response) => response.end('canary')).on(
    'connection',
    () => seen.connections++,
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    vi.unstubAllEnvs()
    server.close()
  })
  const files = folders.map((folder) => `${folder}/canary`)
  return { seen, inputs: { files, url: `http://127.0.0.1:${server.address().port}/` } }
}

const PYTHON_READS = `import os, subprocess, urllib.request
def attempt(read):
    try: return read()
    except (OSError, subprocess.CalledProcessError): return None
outputs["files"] = [attempt(lambda: open(file).read()) for file in inputs["files"]]
outputs["cat"] = attempt(lambda: subprocess.check_output(["cat", inputs["files"][0]], text=True))
outputs["variable"] = os.environ.get("PAICHA_CANARY")
outputs["server"] = attempt(lambda: urllib.request.urlopen(inputs["url"]).read().decode())`

describe.skipIf(NO_PYTHON)('Python', () => {
  test('reaches no canary file, variable or server', async () => {
    const { seen, inputs } = await canaries()
    const { outputs } = await runCode('python', PYTHON_READS, { inputs })
    expect(outputs).toEqual({ files: [null, null], cat: null, variable: null, server: null })
    expect(seen.connections).toBe(0)
  })

  test('the same code does reach the files and the server once the sandbox is off', async () => {
    const { seen, inputs } = await canaries()
    const settings = { ...DEFAULT_PYTHON_SETTINGS, unconfined: true }
    const host = { signal: new AbortController().signal, log: () => {}, call: async () => null }
    const [runtime, folder] = [await provenRuntime(settings), await openWorkflowFolder('open')]
    const outputs = await executePython(runtime, settings, folder, { code: PYTHON_READS, inputs }, host)
    expect(outputs).toEqual({ files: ['canary', 'canary'], cat: 'canary', variable: null, server: 'canary' })
    expect(seen.connections).toBe(1)
  })

  test('is not root, and can write only to its own folder', async () => {
    const code = `import os
places = ["/", "/dev", "/usr/lib", "/paicha", os.path.dirname(os.__file__), "/workflow", "/tmp"]
outputs = {"root": os.getuid() == 0, "writable": [place for place in places if os.access(place, os.W_OK)]}`
    expect((await runCode('python', code)).outputs).toEqual({ root: false, writable: ['/workflow', '/tmp'] })
  })
})

test('JavaScript reaches no canary file, variable or server', async () => {
  const { seen, inputs } = await canaries()
  const code = `const reads = {
  required: () => require('node:fs').readFileSync(inputs.files[0], 'utf8'),
  imported: async () => (await import('node:fs')).readFileSync(inputs.files[0], 'utf8'),
  quickJs: async () => (await import('std')).loadFile(inputs.files[1]),
  variable: () => process.env.PAICHA_CANARY,
  server: async () => (await fetch(inputs.url)).text(),
}
for (const [name, read] of Object.entries(reads)) {
  try { outputs[name] = await read() } catch (error) { outputs[name] = error.name }
}`
  const { outputs } = await runCode('javascript', code, { inputs })
  expect(Object.values(outputs)).toEqual(Array(5).fill('ReferenceError'))
  expect(seen.connections).toBe(0)
})

const BUSY_WORKER = `import { runJavascript } from '@/lib/platform/sandbox/javascript/run'
import { runPython } from '@/lib/platform/sandbox/python/runtime'
const host = { signal: new AbortController().signal, log() {}, call: async () => console.log('busy') }
runJavascript({ code: 'tool.run("t"); for (;;);', inputs: {} }, host)
const code = 'import subprocess\\nsubprocess.Popen(["sleep", "100"], start_new_session=True)\\ntool.run("t")\\nwhile True: pass'
runPython({ code, inputs: {} }, 'busy', host)`

test.skipIf(NO_PYTHON)(
  'a killed worker leaves no process behind, though its code is in an endless loop',
  async () => {
    const worker = spawn(
      process.execPath,
      ['--import', 'tsx', `${temporaryFolder({ 'w.mts': BUSY_WORKER })}/w.mts`],
      {
        cwd: packageRoot(),
        stdio: ['ignore', 'pipe', 'inherit'],
      },
    )
    onTestFinished(() => void worker.kill('SIGKILL'))
    let busy = 0
    for await (const _ of createInterface(worker.stdout)) if (++busy === 2) break
    const children = descendantsOf(worker.pid)
    // QuickJS, two of bubblewrap, Python and sleep.
    expect(children.length).toBeGreaterThanOrEqual(5)
    onTestFinished(() => {
      for (const pid of children.filter(isRunning)) process.kill(pid, 'SIGKILL')
    })
    worker.kill('SIGKILL')
    await expect.poll(() => children.filter(isRunning), { timeout: 60_000 }).toEqual([])
  },
)
