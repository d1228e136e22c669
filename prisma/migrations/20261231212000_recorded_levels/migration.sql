-- AlterTable
ALTER TABLE "Edition" ADD COLUMN     "findingsJson" TEXT;

-- Release 0.1.0 kept only a report's text. The level that it printed is read from there once, since
-- assessing the triage again would give today's. Typed text follows the conclusion, so the first match counts.
DO $$
DECLARE
  name text;
BEGIN
  ALTER TABLE "Edition" DISABLE TRIGGER "Edition_issued_is_final";
  FOREACH name IN ARRAY ARRAY['Report', 'Edition'] LOOP
    EXECUTE format($update$
      UPDATE %I SET "findingsJson" = (
        SELECT json_build_object('level', en, 'provisional', coalesce(said[1], said[3]) IS NOT NULL)::text
        FROM regexp_match(
          substr("modelJson", strpos("modelJson", '"body":[')),
          '风险等级(暂定)?为(无|低|中|高)|the risk level is (provisionally )?(none|low|medium|high)'
        ) said
        JOIN (VALUES ('none', '无'), ('low', '低'), ('medium', '中'), ('high', '高')) level(en, zh)
          ON said[2] = zh OR said[4] = en
      )
      WHERE "findingsJson" IS NULL AND "modelJson" IS NOT NULL
    $update$, name);
  END LOOP;
  ALTER TABLE "Edition" ENABLE TRIGGER "Edition_issued_is_final";
END
$$;
