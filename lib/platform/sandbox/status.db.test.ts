import { execFileSync } from 'node:child_process'
import { chmodSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { useDatabase } from '@/test/database'
import { temporaryFolder } from '@/test/folders'
import { findProgram } from '@/test/programs'
import { person } from '@/test/runs'
import { NO_PYTHON, runCode } from '@/test/sandbox'
import { DEFAULT_PYTHON_SETTINGS, setPythonSettings } from './settings'
import { pythonModulesMissing, pythonStatus } from './status'

useDatabase()

const choose = (settings, role = 'admin') =>
  setPythonSettings(person(role), { ...DEFAULT_PYTHON_SETTINGS, ...settings })

afterEach(async () => {
  vi.unstubAllEnvs()
  await choose({})
})

test('only an admin chooses the interpreter, by its full path', async () => {
  await expect(choose({ unconfined: true }, 'editor')).rejects.toMatchObject({ kind: 'forbidden' })
  await expect(choose({ interpreter: 'python3' })).rejects.toThrow('must be a full path')
})

test('an interpreter that is missing is named', async () => {
  const interpreter = `${temporaryFolder()}/python`
  await choose({ interpreter })
  const { available, reason } = await pythonStatus()
  expect(available).toBe(false)
  expect(reason.en).toContain(`${interpreter} does not run as Python (there is no such file)`)
  expect(await pythonModulesMissing(['json'])).toBeNull()
})

describe.skipIf(NO_PYTHON)('with Python installed', () => {
  test('the modules that code cannot import are listed', async () => {
    const present = ['json', 'os.path', 'flocks', 'flocks.config', 'flocks.workspace.manager']
    const absent = [
      'no_such_module',
      'no_such_module.part',
      'flocks.tool',
      'flocks.tool.registry',
      '.relative',
    ]
    expect(await pythonModulesMissing([...present, ...absent])).toEqual(absent)
  })

  test('a virtual environment brings its packages into the sandbox', async () => {
    // Not under /tmp, which the sandbox replaces.
    const venv = mkdtempSync('/var/tmp/paicha-test-')
    onTestFinished(() => rmSync(venv, { recursive: true }))
    const { executable, version } = await pythonStatus()
    execFileSync(executable, ['-m', 'venv', '--without-pip', venv])
    writeFileSync(`${venv}/lib/python${version.replace(/\.\d+$/, '')}/site-packages/extra.py`, 'ANSWER = 42')
    await choose({ interpreter: `${venv}/bin/python` })
    expect(await pythonModulesMissing(['extra'])).toEqual([])
    expect((await runCode('python', 'import extra\noutputs["a"] = extra.ANSWER')).outputs).toEqual({ a: 42 })
  })

  test('without bubblewrap code says what to install, and runs only once an admin turns the sandbox off', async () => {
    const { executable: interpreter } = await pythonStatus()
    await choose({ interpreter })
    vi.stubEnv('PATH', temporaryFolder())
    expect(await pythonStatus({ fresh: true })).toMatchObject({ available: false })
    expect((await runCode('python', 'outputs["a"] = 1')).error).toEqual({
      code: 'python-unavailable',
      message: expect.stringContaining('apt install bubblewrap'),
    })
    await choose({ interpreter, unconfined: true })
    expect(await pythonStatus()).toMatchObject({ available: true, confined: false })
    expect((await runCode('python', 'outputs["a"] = 1')).outputs).toEqual({ a: 1 })
  })

  test('where the system refuses bubblewrap, its words and the remedy are shown', async () => {
    await choose({ interpreter: (await pythonStatus()).executable })
    const bin = temporaryFolder({ bwrap: '#!/bin/sh\necho "bwrap: No permissions" >&2\nexit 1' })
    chmodSync(`${bin}/bwrap`, 0o755)
    symlinkSync(findProgram('setpriv'), `${bin}/setpriv`)
    vi.stubEnv('PATH', bin)
    expect((await pythonStatus({ fresh: true })).reason.en).toMatch(/\(bwrap: No permissions\).*AppArmor/)
  })

  test('the memory limit counts all of a step’s processes together', async () => {
    await choose({ memoryMb: 64 })
    const code = 'import os, time\nos.fork(); os.fork()\nheld = b"x" * 25_000_000\ntime.sleep(100)'
    expect((await runCode('python', code)).error).toEqual({
      code: 'code-memory-limit',
      message: expect.stringContaining('64 MB'),
    })
  })

  test('memory used up by small objects is still reported as the limit', async () => {
    await choose({ memoryMb: 64 })
    const { error } = await runCode('python', 'hog = []\nwhile True: hog.append({"n": str(len(hog))})')
    expect(error).toEqual({ code: 'code-memory-limit', message: expect.stringContaining('64 MB') })
  })

  test('a full folder fails the step, and a later step can empty it', async () => {
    await choose({ folderMb: 1 })
    const inFolder = (code) => runCode('python', code, { workflowId: 'full' })
    const { error } = await inFolder('for name in "abc": open(name, "w").write("x" * 500_000)')
    expect(error).toEqual({ code: 'code-folder-limit', message: expect.stringContaining('1 MB') })
    expect((await inFolder('import os\nos.remove("a"); os.remove("b")')).outputs).toEqual({})
  })
})
