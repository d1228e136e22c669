import { onTestFinished, vi } from 'vitest'
import type { LogSettings } from '@/lib/platform/config/log'
import { configureLog, currentLogSettings } from '@/lib/platform/config/log'

/** What is logged until the test ends, an entry a string. */
export function captureLog(settings: LogSettings = { level: 'info', format: 'json' }): string[] {
  const before = currentLogSettings()
  const entries: string[] = []
  const write = vi.spyOn(process.stderr, 'write').mockImplementation((text) => entries.push(String(text)) > 0)
  configureLog(settings)
  onTestFinished(() => {
    write.mockRestore()
    configureLog(before)
  })
  return entries
}
