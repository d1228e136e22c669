import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { z } from 'zod'
import { type Phrase, verbatim } from '@/lib/base/language'
import { findProgram } from '@/lib/platform/config/find-program'
import { notPython, pythonMissing, tooOld } from './unavailable'

const factsSchema = z.object({
  executable: z.string().startsWith('/'),
  version: z.tuple([z.int(), z.int(), z.int()]),
  prefixes: z.array(z.string().startsWith('/')),
})

export type Interpreter = z.output<typeof factsSchema>

const DESCRIBE_YOURSELF = `import json, sys
names = ("prefix", "exec_prefix", "base_prefix", "base_exec_prefix")
print(json.dumps({"executable": sys.executable, "version": sys.version_info[:3],
  "prefixes": [getattr(sys, name, sys.prefix) for name in names]}))`

/** What version managers' shims need in order to choose. */
const SHIM_VARIABLES = /^(PATH|HOME|(PYENV|ASDF|MISE)_\w+)$/

/** Asks the program itself where it lives, since it may be a shim or a link. */
export async function inspectInterpreter(chosen: string | null): Promise<Interpreter> {
  const program = chosen ?? findProgram('python3')
  if (!program) throw pythonMissing()
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => SHIM_VARIABLES.test(name)))
  let facts: Interpreter
  try {
    const { stdout } = await promisify(execFile)(program, ['-E', '-s', '-c', DESCRIBE_YOURSELF], {
      env: env as NodeJS.ProcessEnv,
      cwd: '/',
      timeout: 20_000,
      killSignal: 'SIGKILL',
    })
    facts = factsSchema.parse(JSON.parse(stdout.trim().split('\n').at(-1) ?? ''))
  } catch (error) {
    throw notPython(program, causeOf(error))
  }
  const [major, minor] = facts.version
  if (major < 3 || (major === 3 && minor < 8)) throw tooOld(program, facts.version.join('.'))
  return facts
}

function causeOf(error: unknown): Phrase {
  const { stderr, code, killed } = error as { stderr?: string; code?: string | number; killed?: boolean }
  if (code === 'ENOENT') return { en: 'there is no such file', zh: '文件不存在' }
  if (code === 'EACCES')
    return { en: 'it is not a program that the server may run', zh: '服务器无权执行该文件' }
  if (killed) return { en: 'it did not answer in time', zh: '未在限定时间内响应' }
  if (stderr?.trim()) return verbatim(stderr.trim().slice(-300))
  return { en: 'it did not report a version', zh: '未返回版本信息' }
}
