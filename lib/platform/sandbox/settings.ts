import { z } from 'zod'
import { optional, plainLine } from '@/lib/base/fields'
import { rule } from '@/lib/base/parse-with'
import { environment } from '@/lib/platform/config/environment'
import { jsonSetting } from '@/lib/platform/settings/settings'

const schema = z.object({
  /** Null is the first `python3` on PATH. */
  interpreter: optional(
    plainLine.startsWith(
      '/',
      rule({
        en: 'must be a full path, such as /opt/venv/bin/python',
        zh: '须为完整路径，如 /opt/venv/bin/python',
      }),
    ),
  ),
  unconfined: z.boolean(),
  memoryMb: z.int().min(64).max(1_048_576),
  folderMb: z.int().min(1).max(1_048_576),
})

export type PythonSettings = z.output<typeof schema>

export const DEFAULT_PYTHON_SETTINGS: PythonSettings = {
  interpreter: null,
  unconfined: false,
  memoryMb: 512,
  folderMb: 1024,
}

const pythonSetting = jsonSetting('python', schema, DEFAULT_PYTHON_SETTINGS)

/** The defaults where no database is open, as in `paicha validate`. */
export async function getPythonSettings(): Promise<PythonSettings> {
  return environment().databaseUrl ? pythonSetting.get() : DEFAULT_PYTHON_SETTINGS
}

export const setPythonSettings = pythonSetting.change
