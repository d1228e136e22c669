import { spawn } from 'node:child_process'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { findProgram } from '@/lib/platform/config/find-program'
import type { ReportFile } from './reports'

const SECONDS = 180
const MOST_WAITING = 8

let waiting = 0
let last: Promise<unknown> = Promise.resolve()

export function findLibreOffice(): string | null {
  return findProgram('soffice', 'libreoffice')
}

/** One at a time: LibreOffice takes a core and some 200 MB. */
export async function toPdf({ fileName, bytes }: ReportFile): Promise<ReportFile> {
  const program = findLibreOffice()
  if (!program) {
    throw noPdf({ en: 'LibreOffice is not installed on the server.', zh: '服务器未安装 LibreOffice。' })
  }
  if (waiting >= MOST_WAITING)
    throw noPdf({ en: 'Too many are being made. Try again shortly.', zh: '正在生成的文件过多，请稍后再试。' })
  waiting += 1
  const mine = last.then(() => convert(program, bytes))
  last = mine
    .catch(() => {})
    .finally(() => {
      waiting -= 1
    })
  return { fileName: fileName.replace(/\.docx$/, '.pdf'), bytes: await mine }
}

async function convert(program: string, bytes: Uint8Array): Promise<Uint8Array> {
  const folder = await mkdtemp(path.join(tmpdir(), 'paicha-pdf-'))
  try {
    await writeFile(path.join(folder, 'report.docx'), bytes)
    // A profile of its own, or it would hand the file to an instance that is already open.
    const profile = `-env:UserInstallation=${pathToFileURL(path.join(folder, 'profile'))}`
    const status = await run(program, [profile, '--headless', '--convert-to', 'pdf', 'report.docx'], folder)
    return await readFile(path.join(folder, 'report.pdf')).catch(() => {
      throw noPdf({
        en: `LibreOffice wrote no file (${status}). It needs its Writer part, and has ${SECONDS} seconds.`,
        zh: `LibreOffice 未生成文件（${status}）。须已安装 Writer 组件，且在 ${SECONDS} 秒内完成。`,
      })
    })
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

function run(program: string, args: string[], cwd: string): Promise<string> {
  return new Promise((resolve) => {
    // In a group of its own: `soffice` is a script, and ending it would leave the real program running.
    const child = spawn(program, args, { cwd, stdio: 'ignore', detached: true })
    const timer = setTimeout(() => child.pid && process.kill(-child.pid, 'SIGKILL'), SECONDS * 1000)
    const end = (status: string): void => {
      clearTimeout(timer)
      resolve(status)
    }
    child
      .on('error', ({ message }) => end(message))
      .on('exit', (code, signal) => end(signal ?? `exit ${code}`))
  })
}

function noPdf({ en, zh }: Phrase): AppError {
  return new AppError('no-pdf', { en: `There is no PDF. ${en}`, zh: `无法生成 PDF：${zh}` })
}
