import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import type { Actor } from '@/lib/platform/accounts/roles'
import { listModels } from '@/lib/platform/models/manage'
import { modelChangeSchema } from '@/lib/platform/models/model-input'

/** Two rows of one name and address cannot be told apart on the page. The API takes them, since scripts go by id. */
export async function refuseTwin(actor: Actor, id: string | null, input: unknown): Promise<void> {
  const { model, baseUrl } = parseWith(modelChangeSchema, input)
  const alike = (await listModels(actor)).filter(
    (each) => each.baseUrl === baseUrl && each.model.toLowerCase() === model?.toLowerCase(),
  )
  const [twin] = alike
  if (!twin || alike.some((each) => each.id === id)) return
  throw new AppError('model-exists', {
    en: `“${twin.model}” at this address is already in the list. Edit it there.`,
    zh: `列表中已有该地址的“${twin.model}”，请直接编辑。`,
  })
}
