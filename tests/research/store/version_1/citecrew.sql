BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE conversations (
	id TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	title TEXT NOT NULL, 
	updated_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "conversations" VALUES('add463359a3b4739bdaada0caf98d599','local','total revenue by region','2026-12-25 21:11:03.843322');
INSERT INTO "conversations" VALUES('13c44ca9532f45c182ec7be19ae0c29d','local','How tall is Skerry Point Lighthouse?','2026-12-25 21:11:04.501234');
INSERT INTO "conversations" VALUES('48a18c1adbb74d9db702e8455d31317e','local','total revenue','2026-12-25 21:11:05.778803');
CREATE TABLE counters (
	"key" TEXT NOT NULL, 
	amount BIGINT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE events (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	event TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES(1,'b9c652a2881e4bd6a18953001cbd5036','{"kind":"run","text":"Started","at":"2026-12-25T21:11:03.872587Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(2,'b9c652a2881e4bd6a18953001cbd5036','{"kind":"code","text":"Total revenue by region","at":"2026-12-25T21:11:04.083146Z","code":"rows = sales[[''region'', ''revenue'']]\nrows_used = len(rows)\n\ngroups = rows.groupby([''region''], dropna=False)\nresult = pd.DataFrame({\n    ''Total revenue'': groups[''revenue''].sum(min_count=1),\n})\nresult = result.reset_index()\nresult = result.sort_values(''Total revenue'', ascending=False, kind=''stable'')\n\nshown = result\nfigure = go.Figure([\n    go.Bar(name=''Total revenue'', x=shown[''region''], y=shown[''Total revenue'']),\n])\nfigure.update_layout(\n    title_text=''Total revenue by region'',\n    xaxis={''title'': ''region'', ''type'': ''category'', ''automargin'': True},\n    yaxis={''title'': ''Total revenue'', ''automargin'': True, ''rangemode'': ''tozero''},\n    showlegend=False,\n    barmode=''group'',\n)\n","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(3,'b9c652a2881e4bd6a18953001cbd5036','{"kind":"run","text":"Finished: answered","at":"2026-12-25T21:11:04.168288Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(4,'0f6dc9ce512e4c7a809deef20b5d37e1','{"kind":"run","text":"Started","at":"2026-12-25T21:11:04.513893Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(5,'0f6dc9ce512e4c7a809deef20b5d37e1','{"kind":"step","text":"Planning the research","at":"2026-12-25T21:11:05.318427Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(6,'0f6dc9ce512e4c7a809deef20b5d37e1','{"kind":"step","text":"Choosing the best passages","at":"2026-12-25T21:11:05.329540Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(7,'0f6dc9ce512e4c7a809deef20b5d37e1','{"kind":"step","text":"Writing the answer","at":"2026-12-25T21:11:05.650941Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(8,'0f6dc9ce512e4c7a809deef20b5d37e1','{"kind":"run","text":"Finished: answered","at":"2026-12-25T21:11:05.687900Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(9,'e7e77d1a920c4a19b6d4e5e4a6ecbaaf','{"kind":"run","text":"Started","at":"2026-12-25T21:11:05.791937Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(10,'e7e77d1a920c4a19b6d4e5e4a6ecbaaf','{"kind":"review","text":"Review the code for “total revenue” before it runs.","at":"2026-12-25T21:11:06.041401Z","prompt_tokens":0,"completion_tokens":0}');
INSERT INTO "events" VALUES(11,'e7e77d1a920c4a19b6d4e5e4a6ecbaaf','{"kind":"run","text":"Finished: needs input","at":"2026-12-25T21:11:06.044241Z","prompt_tokens":0,"completion_tokens":0}');
CREATE TABLE memos (
	run_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (run_id, "key"), 
	FOREIGN KEY(run_id) REFERENCES runs (id) ON DELETE CASCADE
);
INSERT INTO "memos" VALUES('e7e77d1a920c4a19b6d4e5e4a6ecbaaf','step:61d340fd861fb7dc','{"tables":true,"search":false,"asks_why":false,"halves":null,"offer_web":false}');
CREATE TABLE runs (
	id TEXT NOT NULL, 
	conversation_id TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	request TEXT NOT NULL, 
	report TEXT, 
	workflow_id TEXT, 
	executor TEXT, 
	waiting BOOLEAN NOT NULL, 
	priority INTEGER NOT NULL, 
	portable BOOLEAN NOT NULL, 
	own_key BOOLEAN NOT NULL, 
	crashes INTEGER NOT NULL, 
	resumed_at INTEGER NOT NULL, 
	seconds DOUBLE NOT NULL, 
	stop_requested BOOLEAN NOT NULL, 
	awaited_decision TEXT, 
	PRIMARY KEY (id), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "runs" VALUES('b9c652a2881e4bd6a18953001cbd5036','add463359a3b4739bdaada0caf98d599','2026-12-25 21:11:03.850955','{"question":"total revenue by region","urls":[],"web":"auto","depth":"standard","review":"none","outline":[],"model":null,"include_domains":[],"exclude_domains":[],"recent":null,"refresh":false,"files":["sales.csv"],"code":null,"analysis":null,"branch_of":null,"check":null,"executive":false}','{"question":"total revenue by region","status":"answered","title":"","message":"","choices":[],"reading":"Total revenue by region.","blocks":[{"kind":"paragraph","claims":[{"text":"North has the highest total revenue (1,500), and South the lowest (850).","citations":[{"evidence":"6219ac529200d0bc","quote":"","cells":[[0,0],[0,1],[1,0],[1,1]]}],"support":"computed","reason":""}]},{"kind":"chart","evidence":"6219ac529200d0bc"},{"kind":"table","evidence":"6219ac529200d0bc"}],"evidence":[{"kind":"computation","title":"Total revenue by region","code":"rows = sales[[''region'', ''revenue'']]\nrows_used = len(rows)\n\ngroups = rows.groupby([''region''], dropna=False)\nresult = pd.DataFrame({\n    ''Total revenue'': groups[''revenue''].sum(min_count=1),\n})\nresult = result.reset_index()\nresult = result.sort_values(''Total revenue'', ascending=False, kind=''stable'')\n\nshown = result\nfigure = go.Figure([\n    go.Bar(name=''Total revenue'', x=shown[''region''], y=shown[''Total revenue'']),\n])\nfigure.update_layout(\n    title_text=''Total revenue by region'',\n    xaxis={''title'': ''region'', ''type'': ''category'', ''automargin'': True},\n    yaxis={''title'': ''Total revenue'', ''automargin'': True, ''rangemode'': ''tozero''},\n    showlegend=False,\n    barmode=''group'',\n)\n","inputs":{"sales":"ed67831d1cdeeb4fb41f935fb767e2641f67861b07e445b83bcece722e7c2e66"},"builds_on":[],"columns":["region","Total revenue"],"rows":[["North",1500],["South",850]],"row_count":2,"formats":{"Total revenue":{"percent":false,"plain":false,"prefix":"","suffix":""}},"figure":{"data":[{"name":"Total revenue","x":["North","South"],"y":[1500,850],"type":"bar"}],"layout":{"title":{"text":"Total revenue by region"},"xaxis":{"title":{"text":"region"},"type":"category","automargin":true},"yaxis":{"title":{"text":"Total revenue"},"automargin":true,"rangemode":"tozero"},"showlegend":false,"barmode":"group"}},"rows_used":4,"rows_available":4,"downloads":[]}],"unanswered":[],"notices":[],"skipped":[],"suggestions":["Break that down by segment","As a share of the total","Only segment Enterprise"],"context":[{"label":"Total revenue","removal":"Remove the measure “Total revenue”"},{"label":"By region","removal":"Remove the grouping “by region”"}],"state":{"coder":{"plan":{"table":"sales","measures":[{"aggregate":"sum","column":"revenue"}],"groups":[{"column":"region"}]}}},"language":"en","written_by":"built-in","version":1,"conversation":"add463359a3b4739bdaada0caf98d599","run":"b9c652a2881e4bd6a18953001cbd5036","created_at":"2026-12-25T21:11:04.168259Z","usage":{"seconds":0.3,"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"searches":0,"pages":0,"models":{},"cost":null},"pause":null}','b9c652a2881e4bd6a18953001cbd5036-1e7e9c0b','aae65cf384a94c80853e932eecf22093',0,0,0,0,0,0,0.3,0,NULL);
INSERT INTO "runs" VALUES('0f6dc9ce512e4c7a809deef20b5d37e1','13c44ca9532f45c182ec7be19ae0c29d','2026-12-25 21:11:04.504830','{"question":"How tall is Skerry Point Lighthouse?","urls":[],"web":"off","depth":"standard","review":"none","outline":[],"model":null,"include_domains":[],"exclude_domains":[],"recent":null,"refresh":false,"files":["notes.md"],"code":null,"analysis":null,"branch_of":null,"check":null,"executive":false}','{"question":"How tall is Skerry Point Lighthouse?","status":"answered","title":"","message":"","choices":[],"reading":"","blocks":[{"kind":"paragraph","claims":[{"text":"Skerry Point Lighthouse is 41 metres tall and was first lit in 1874.","citations":[{"evidence":"13e088dbf83d36c3","quote":"Skerry Point Lighthouse is 41 metres tall and was first lit in 1874.","cells":[]}],"support":"quoted","reason":""}]}],"evidence":[{"kind":"passage","url":"upload:notes.md","title":"notes.md","text":"Skerry Point Lighthouse is 41 metres tall and was first lit in 1874.","start":0,"page":null,"retrieved_at":"2026-12-25T21:11:04.496074Z","published":null,"relevance":10,"quality":7,"reasons":["holds 100% of the question''s key words","your own document","no date given"]}],"unanswered":[],"notices":[],"skipped":[],"suggestions":[],"context":[],"state":{"researcher":{"question":"How tall is Skerry Point Lighthouse?","plan":{"question":"How tall is Skerry Point Lighthouse?","language":"en","shape":"factual","queries":[{"text":"How tall is Skerry Point Lighthouse","topic":"general","language":"en","recent":null,"include_domains":[],"exclude_domains":[]}],"parts":[],"subjects":[],"aspects":[],"follows_up":false,"clarification":null},"scope":{"question":"How tall is Skerry Point Lighthouse?","links":[],"include_domains":[],"exclude_domains":[]}}},"language":"en","written_by":"built-in","version":1,"conversation":"13c44ca9532f45c182ec7be19ae0c29d","run":"0f6dc9ce512e4c7a809deef20b5d37e1","created_at":"2026-12-25T21:11:05.687868Z","usage":{"seconds":1.17,"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"searches":0,"pages":0,"models":{},"cost":null},"pause":null}','0f6dc9ce512e4c7a809deef20b5d37e1-bf56d637','aae65cf384a94c80853e932eecf22093',0,0,0,0,0,0,1.17,0,NULL);
INSERT INTO "runs" VALUES('e7e77d1a920c4a19b6d4e5e4a6ecbaaf','48a18c1adbb74d9db702e8455d31317e','2026-12-25 21:11:05.782141','{"question":"total revenue","urls":[],"web":"auto","depth":"standard","review":"all","outline":[],"model":null,"include_domains":[],"exclude_domains":[],"recent":null,"refresh":false,"files":["sales.csv"],"code":null,"analysis":null,"branch_of":null,"check":null,"executive":false}','{"question":"total revenue","status":"needs_input","title":"","message":"Review the code for “total revenue” before it runs.","choices":[],"reading":"","blocks":[],"evidence":[],"unanswered":[],"notices":[],"skipped":[],"suggestions":[],"context":[],"state":{},"language":"en","written_by":"built-in","version":1,"conversation":"48a18c1adbb74d9db702e8455d31317e","run":"e7e77d1a920c4a19b6d4e5e4a6ecbaaf","created_at":"2026-12-25T21:11:06.044212Z","usage":{"seconds":0.25,"model_calls":0,"prompt_tokens":0,"completion_tokens":0,"searches":0,"pages":0,"models":{},"cost":null},"pause":{"kind":"code","message":"Review the code for “total revenue” before it runs.","content":"rows = sales[[''revenue'']]\nrows_used = len(rows)\n\nresult = pd.DataFrame([{\n    ''Total revenue'': rows[''revenue''].sum(min_count=1),\n}])\n","actions":["approve","edit","reply","regenerate","skip","reject"],"preview":null}}','e7e77d1a920c4a19b6d4e5e4a6ecbaaf-d68c0d0b','aae65cf384a94c80853e932eecf22093',0,0,0,0,0,0,0.25,0,'decision:5426909c2bd6115c:1');
CREATE TABLE uploads (
	conversation_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	upload TEXT NOT NULL, 
	PRIMARY KEY (conversation_id, name), 
	FOREIGN KEY(conversation_id) REFERENCES conversations (id) ON DELETE CASCADE
);
INSERT INTO "uploads" VALUES('add463359a3b4739bdaada0caf98d599','sales.csv','2026-12-25 21:11:03.840082','{"version":1,"name":"sales.csv","sha256":"2d0ccfb2705ff00e4ab25a2c03cd43e71f50f8872a1507dbfa3cf793561257b1","created_at":"2026-12-25T21:11:02.634316Z","tables":[{"name":"sales","source":"sales.csv","variable":"sales","sha256":"ed67831d1cdeeb4fb41f935fb767e2641f67861b07e445b83bcece722e7c2e66","rows":4,"columns":[{"name":"region","type":"text","role":"category","additive":false,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":2,"minimum":"North","maximum":"South","sum":null,"mean":null,"top":[["North",2],["South",2]],"quartiles":null,"whole":false,"histogram":[],"outliers":0,"ratio":null,"weight":null,"unit_column":null},{"name":"segment","type":"text","role":"category","additive":false,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":2,"minimum":"Enterprise","maximum":"Retail","sum":null,"mean":null,"top":[["Enterprise",2],["Retail",2]],"quartiles":null,"whole":false,"histogram":[],"outliers":0,"ratio":null,"weight":null,"unit_column":null},{"name":"revenue","type":"number","role":"measure","additive":true,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":4,"minimum":150,"maximum":1200,"sum":2350,"mean":587.5,"top":[[150,1],[300,1],[700,1],[1200,1]],"quartiles":[262.5,500.0,825.0],"whole":true,"histogram":[{"low":0.0,"high":500.0,"count":2},{"low":500.0,"high":1000.0,"count":1},{"low":1000.0,"high":1500.0,"count":1}],"outliers":0,"ratio":null,"weight":null,"unit_column":null}],"head":[["North","Enterprise",1200],["North","Retail",300],["South","Enterprise",700],["South","Retail",150]],"notes":[],"quality":100.0,"quality_reasons":[],"duplicates":0,"header_row":1,"derived_from":null}],"options":{},"notes":[]}');
INSERT INTO "uploads" VALUES('13c44ca9532f45c182ec7be19ae0c29d','notes.md','2026-12-25 21:11:04.499078','{"version":1,"name":"notes.md","sha256":"30bdf08d0ac0cd69e4b9b0778582bb35c3e1e36d083d88c8736e9ce4948deae1","created_at":"2026-12-25T21:11:04.195251Z","tables":[],"options":{},"notes":[]}');
INSERT INTO "uploads" VALUES('48a18c1adbb74d9db702e8455d31317e','sales.csv','2026-12-25 21:11:05.776850','{"version":1,"name":"sales.csv","sha256":"2d0ccfb2705ff00e4ab25a2c03cd43e71f50f8872a1507dbfa3cf793561257b1","created_at":"2026-12-25T21:11:05.713606Z","tables":[{"name":"sales","source":"sales.csv","variable":"sales","sha256":"ed67831d1cdeeb4fb41f935fb767e2641f67861b07e445b83bcece722e7c2e66","rows":4,"columns":[{"name":"region","type":"text","role":"category","additive":false,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":2,"minimum":"North","maximum":"South","sum":null,"mean":null,"top":[["North",2],["South",2]],"quartiles":null,"whole":false,"histogram":[],"outliers":0,"ratio":null,"weight":null,"unit_column":null},{"name":"segment","type":"text","role":"category","additive":false,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":2,"minimum":"Enterprise","maximum":"Retail","sum":null,"mean":null,"top":[["Enterprise",2],["Retail",2]],"quartiles":null,"whole":false,"histogram":[],"outliers":0,"ratio":null,"weight":null,"unit_column":null},{"name":"revenue","type":"number","role":"measure","additive":true,"format":{"percent":false,"plain":false,"prefix":"","suffix":""},"missing":0,"distinct":4,"minimum":150,"maximum":1200,"sum":2350,"mean":587.5,"top":[[150,1],[300,1],[700,1],[1200,1]],"quartiles":[262.5,500.0,825.0],"whole":true,"histogram":[{"low":0.0,"high":500.0,"count":2},{"low":500.0,"high":1000.0,"count":1},{"low":1000.0,"high":1500.0,"count":1}],"outliers":0,"ratio":null,"weight":null,"unit_column":null}],"head":[["North","Enterprise",1200],["North","Retail",300],["South","Enterprise",700],["South","Retail",150]],"notes":[],"quality":100.0,"quality_reasons":[],"duplicates":0,"header_row":1,"derived_from":null}],"options":{},"notes":[]}');
CREATE INDEX ix_conversations_owner ON conversations (owner);
CREATE INDEX ix_runs_conversation_id ON runs (conversation_id);
CREATE INDEX ix_events_run_id ON events (run_id);
COMMIT;
