import { plugIn } from '@/lib/engine/plugins/plugin'
import { REPORT_PLUGIN } from '@/lib/report/plugin'
import { TRIAGE_PLUGIN } from '@/lib/triage/plugin'

/** The one place where the parts above the engine are wired into it. Opening the database does this first. */
export function installPlugins(): void {
  plugIn([TRIAGE_PLUGIN, REPORT_PLUGIN])
}
