import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { Callout } from '@/components/ui/callout'
import { CARD, Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { WorkflowTabs } from '@/components/workflow/library/workflow-tabs'
import { ToolTrial } from '@/components/workflow/tools/tool-trial'
import { currentTools } from '@/lib/engine/tools/setup'
import { hasRole } from '@/lib/platform/accounts/roles'
import { tryToolAction } from './actions'

export const generateMetadata = titleFrom((t) => t('shell.tools'))

export default async function ToolsPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/tools')
  const [t, language, query] = await Promise.all([getTranslations(), getLocale(), searchParams])
  const tools = await currentTools(actor)
  const chosen = tools.find(({ name }) => name === query.tool) ?? tools[0]
  return (
    <PageFrame>
      <div>
        <h1 className={PAGE_TITLE}>{t('shell.tools')}</h1>
        <p className="text-muted">{t('trial.toolsAbout')}</p>
      </div>
      <WorkflowTabs current="tools" />
      <div className="grid items-start gap-5 lg:grid-cols-[23rem_minmax(0,1fr)]">
        <ul className={`${CARD} divide-y overflow-hidden`}>
          {tools.map(({ name, description }) => (
            <li key={name}>
              <Link
                href={`/tools?${new URLSearchParams({ tool: name })}`}
                aria-current={name === chosen?.name || undefined}
                className="block px-4 py-2 -outline-offset-2 hover:bg-subtle/60 aria-[current]:bg-accent/8"
              >
                <span className="wrap-anywhere block font-medium font-mono text-[13px]">{name}</span>
                <span className="line-clamp-3 text-muted">{description[language]}</span>
              </Link>
            </li>
          ))}
        </ul>
        {chosen && (
          <Card title={chosen.name} className="max-lg:order-first">
            <p>{chosen.description[language]}</p>
            {hasRole(actor, 'editor') ? (
              <ToolTrial key={chosen.name} tool={chosen} tryTool={tryToolAction} />
            ) : (
              <Callout>{t('trial.editorsOnly')}</Callout>
            )}
          </Card>
        )}
      </div>
    </PageFrame>
  )
}
