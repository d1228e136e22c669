import { anyOf, lexicon, words } from './lists'

export const VERBS = lexicon({
  explore: `search list query grep enumerate collect gather fetch retrieve pull pull_up pull_out pull_down
    look_up look_for look_through look_in lookup hunt hunt_down hunt_for sweep browse explore discover locate
    inventory download export extract dump grab get obtain acquire capture read show show_me display view count
    dig_up dig_out dig_through go_through comb comb_through sift scour scan crawl probe survey map
    bring_up track_down round_up filter select sample monitor watch observe keep_an_eye_on poll detect spot
    recon fingerprint tail pivot enrich catalog catalogue search_for look_around poke_around unearth scrape harvest seek query_for tally`,
  find: 'know learn find find_out identify pinpoint uncover trace track tell_me look_at take_a_look have_a_look',
  analyze: `analyze analyse investigate assess evaluate examine inspect review compare correlate diagnose
    triage classify categorize categorise rate score rank estimate measure calculate compute quantify judge
    study interpret understand reverse reverse-engineer reverse_engineer decompile disassemble deobfuscate
    decode dissect debug troubleshoot audit profile attribute weigh gauge look_into dig_into dive_into
    drill_into drill_down go_over look_over break_down cross-check cross-reference cross_reference match diff
    reconstruct piece_together parse scope research vet detonate reassess re-evaluate reevaluate root-cause
    contrast reconcile cluster infer deduce characterize explain consider flag size_up make_sense_of benchmark
    walk_through walk_me_through step_through pick_apart tease_out distinguish differentiate baseline retrace`,
  gather: 'compile assemble pull_together collate aggregate',
  decide:
    'decide determine work_out figure_out establish choose pick agree agree_on think_about think_through map_out scope_out nail_down settle_on',
  create: `implement develop code script scaffold provision spin_up stand_up set_up setup author craft automate
    construct instantiate register prototype whip_up introduce`,
  make: `create make build write draft prepare generate produce compose put_together draw_up
    draw come_up_with design define open file raise formulate work_up knock_up turn`,
  modify: `modify edit adjust tune fine-tune retune tweak alter amend fix correct repair refactor rewrite rework boost relabel restructure rebalance recalibrate calibrate overhaul revamp
    reconfigure configure tighten loosen relax harden lower increase decrease reduce extend shorten
    lengthen expand widen narrow broaden rename replace swap switch set bump upgrade downgrade optimize optimise
    improve refine simplify convert migrate merge split exclude suppress limit restrict cap customize adapt
    normalize redact mask pin trim reorder dedupe deduplicate consolidate turn_down turn_up dial_down rephrase`,
  change: 'update change revise refresh',
  add: 'add append put insert enter attach include fill fill_in fill_out save store paste',
  remove: 'remove delete strip',
  validate: `validate verify test retest re-test recheck re-check double-check double_check sanity-check
    smoke-test spot-check stress-test load-test unit-test backtest back-test dry-run dry_run make_sure make_certain
    ensure prove assert reproduce rescan re-scan revalidate reverify re-verify try try_out trial lint rehearse simulate`,
  confirm: 'confirm reconfirm',
  check: 'check see check_on check_out',
  execute: `block unblock ban isolate quarantine contain disable enable deactivate activate reset revoke rotate
    kill terminate stop start restart reboot shut shut_down shutdown power_off turn_off turn_on deploy redeploy
    install reinstall uninstall apply patch remediate mitigate roll roll_out roll_back rollback revert restore
    recover purge wipe erase clean clean_up clear flush reimage re-image image rebuild push ship
    release publish lock unlock lock_down suspend disconnect reconnect unplug cut cut_off take_down take pull_the_plug
    sinkhole blackhole null-route blacklist blocklist denylist whitelist allowlist allow deny drop close force
    expire invalidate log_out log_off sign_out kick kick_out back_up backup snapshot preserve archive upload copy
    move transfer sync import notify alert inform warn page call phone contact tell ask ping message escalate
    assign reassign approve reject request grant renew reissue issue enforce eradicate evict decommission retire
    failover fail_over reload resume pause freeze encrypt decrypt mount unmount bounce bring tag mark label
    hand_over hand_off remind invite log_in sign_in connect redirect reroute throttle rate-limit recall retract
    commit wait nuke yank resolve handle dismiss acknowledge let detach reattach unenroll deprovision disallow halt abort cancel promote replicate seize destroy shred distribute loop_in reach_out enroll onboard offboard`,
  run: 'run rerun re-run execute launch trigger kick_off fire_off perform do conduct carry_out replay invoke initiate',
  send: 'reply_to send email e-mail mail forward share submit post give provide deliver circulate',
  document: `document summarize summarise sum_up record log note note_down write_up write_down jot jot_down
    report report_back describe recap brief debrief annotate comment chronicle minute detail type_up present
    take_notes keep_notes keep_track make_notes keep_a_record make_a_note transcribe
    boil boil_down condense distill distil memorialize spell_out`,
  plan: `plan plan_out schedule reschedule prioritize prioritise outline propose strategize arrange organize
    organise lay_out sketch sketch_out devise sequence budget line_up recommend suggest coordinate book roadmap
    chart_out pencil_in brainstorm slot phase stagger`,
})

/** Verbs that are as often nouns, and so need more than their place to count as verbs. */
export const ALSO_NOUNS = new Set(
  words(`search list query lookup inventory download export dump capture view count scan probe survey map filter
    sample monitor trace track review triage rate score audit profile scope match diff cluster research code script
    setup build draft design file open change update fix set switch limit cap mask pin split upgrade test check
    block ban quarantine reset stop start restart reboot shutdown install patch rollback restore image push release
    lock drop backup snapshot archive upload copy transfer sync import alert page call phone contact message
    request issue tag mark flag label commit run trigger email e-mail mail post share document record log note
    report comment detail plan schedule outline budget sequence roadmap blocklist blacklist allowlist whitelist
    denylist author store attribute clean clear force brief lower correct present minute catalog handle ping`),
)

/** After one of the above, these make a compound noun: "test results", "patch level". */
export const COMPOUND_HEADS = anyOf(`results? status levels? history times? timestamps? dates? windows? ids?
  numbers? counts? outputs? coverage owners? cases? lists? names? paths? sizes? types? volumes? sources? headers?
  hash(?:es)? bod(?:y|ies) address(?:es)? subjects? attachments? details entries trails? notes findings steps
  data versions? environments? jobs? attempts? activity frequency rates? requests? events? management of`)

export const DETERMINERS = anyOf(`the a an all any every each both this that these those it them its their our
  your my his her him me us everything everyone anything some another one two three whether if which what who
  why how where when whatever`)

export const PREPOSITIONS =
  anyOf(`for in on at from with within without using via across per by during against
  about to into onto of under over through based according as regarding given until since except including`)

/** Words that open no order, though a determiner may follow them. */
export const NOT_VERBS =
  anyOf(`is are was were be been am has have had does did can could may might will would
  shall should must not no nor or yet so because although though unless while than like unlike plus only even just
  i we you he she they there here thanks thank got saw found took sent ran hit went came made gave left lost stole
  half both such maybe perhaps also especially all today yesterday tonight tomorrow now sorry hope think guess
  believe suspect know seem mind forget ignore skip leave keep remember worth between around near behind inside
  outside despite after before once above below beyond among`)

export const FINITE_VERBS =
  anyOf(`is are was were has have had isn't aren't wasn't weren't hasn't haven't will
  won't can't cannot didn't doesn't seems? looks shows? says? came went keeps? failed fired started finished`)

export const ROLES =
  anyOf(`analysts? engineers? responders? operators? admins? administrators? team lead owner
  on-call soc manager commander desk`)

export const IRREGULAR: Record<string, string> = {
  found: 'find',
  written: 'write',
  built: 'build',
  made: 'make',
  sent: 'send',
  taken: 'take',
  done: 'do',
  rebuilt: 'rebuild',
  rewritten: 'rewrite',
  told: 'tell',
}
