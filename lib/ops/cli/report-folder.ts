import { constants } from 'node:fs'
import { access, mkdir, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { AppError, messageOf } from '@/lib/base/errors'
import { getReportFile, type ReportFile, type RunReport } from '@/lib/report/files/reports'
import { printProgress } from './output'

/** Called before the first question, so that nobody answers them all for nothing. */
export async function prepareFolder(folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true })
    await access(folder, constants.W_OK)
  } catch (cause) {
    throw cannotWrite(folder, cause)
  }
}

/** Returns the paths of the files. */
export async function saveReports(reports: RunReport[], folder: string): Promise<string[]> {
  const files: string[] = []
  for (const { id, current } of reports) {
    files.push(await saveReport(await getReportFile(current?.id ?? id), folder))
  }
  return files
}

/** Never replaces a file: an earlier report may say more than this one, or have been edited since. */
export async function saveReport({ fileName, bytes }: ReportFile, folder: string): Promise<string> {
  const { name, ext } = path.parse(fileName)
  for (let count = 1; ; count++) {
    const file = path.resolve(folder, count === 1 ? fileName : `${name} (${count})${ext}`)
    if (!(await create(file, bytes))) continue
    if (count > 1) printProgress(`${fileName} is already there, and is kept.`)
    return file
  }
}

/** False if the name is taken. */
async function create(file: string, bytes: Uint8Array): Promise<boolean> {
  try {
    await writeFile(file, bytes, { flag: 'wx' })
    return true
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException
    if (code === 'EEXIST') return false
    // Half a file must not pass for a report.
    if (syscall !== 'open') await rm(file, { force: true })
    throw cannotWrite(file, cause)
  }
}

function cannotWrite(place: string, cause: unknown): AppError {
  return new AppError('unusable-folder', `Cannot write to “${place}”: ${messageOf(cause)}`, {
    cause,
  })
}
