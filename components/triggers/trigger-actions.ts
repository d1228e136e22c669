import type { TriggerView } from '@/lib/triggers/schemas'
import type { Outcome } from '../ui/outcome'

export interface TriggerActions {
  create(trigger: unknown): Promise<Outcome<TriggerView>>
  change(id: string, change: unknown): Promise<Outcome<TriggerView>>
  replaceKey(id: string, request: unknown): Promise<Outcome<TriggerView>>
  remove(id: string): Promise<Outcome>
}
