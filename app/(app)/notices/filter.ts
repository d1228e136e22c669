import { type SearchParams, textParam } from '@/app/_shared/search-params'
import { type RegisterFilter, registerFilterSchema } from '@/lib/report/register/register'

/** The members of an address that are filled in and well formed. The form shows which those are. */
export function readFilter(params: Awaited<SearchParams>): RegisterFilter {
  return Object.fromEntries(
    Object.entries(registerFilterSchema.shape).flatMap(([name, schema]) => {
      const value = textParam(params[name]).trim()
      return value && schema.safeParse(value).success ? [[name, value]] : []
    }),
  )
}
