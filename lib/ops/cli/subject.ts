import { stat } from 'node:fs/promises'
import { readTextFile } from './read-file'

const PATH_START = /^(~|\.\.?)?\//
const EXTENSION = /\.(txt|md|html?|eml|rtf|pdf|ofd|wps|docx?|xlsx?|csv|json)$/i

/** The text that a TEXT-OR-FILE argument stands for. */
export async function subjectText(argument: string): Promise<string> {
  return (await namesFile(argument)) ? readTextFile(argument) : argument
}

export async function namesFile(argument: string): Promise<boolean> {
  const found = await stat(argument).catch(() => null)
  // A folder is no subject, and one named after the id is a likely place for the reports.
  const isFile = found !== null && !found.isDirectory()
  return isFile || looksLikePath(argument)
}

/** A mistyped file name must not become the name of a flaw. */
function looksLikePath(argument: string): boolean {
  if (/^https?:/i.test(argument)) return false
  const [starts, ends] = [PATH_START.test(argument), EXTENSION.test(argument)]
  return /\s/.test(argument) ? starts && ends : starts || ends
}
