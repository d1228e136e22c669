import type { Outcome } from '@/components/ui/outcome'
import type { TestResult } from '@/lib/platform/models/probe'
import type { CatalogEntry, ReportedLimits } from '@/lib/platform/models/types'

export interface ModelActions {
  /** With no id it adds one. */
  save(id: string | null, input: unknown): Promise<Outcome>
  remove(id: string): Promise<Outcome>
  test(id: string): Promise<Outcome<TestResult>>
  askWindow(input: unknown): Promise<Outcome<ReportedLimits>>
  findEntry(model: string, baseUrl: string): Promise<Outcome<CatalogEntry | null>>
}
