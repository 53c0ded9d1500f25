-- What went where: a row for each time that a run was started and sent something. It names no patient, so it outlasts
-- a withdrawal.
create table transfers (
    id integer primary key,
    source integer not null references sources,
    host text not null,
    proxy text,
    model text not null,
    started_at text not null default current_timestamp,
    ended_at text not null default current_timestamp,
    patients integer not null default 0,
    calls integer not null default 0,
    prompt_tokens integer not null default 0,
    reply_tokens integer not null default 0,
    -- Whether some tokens were counted here, as the server gave no count.
    estimated integer not null default 0
);

-- Each call to a model, written before it is sent. Those with no fault are the cache.
create table exchanges (
    id integer primary key autoincrement,
    transfer integer not null references transfers,
    patient_id text not null,
    digest blob not null,
    made_at text not null default current_timestamp,
    fault text not null default 'no reply has come',
    prompt_tokens integer not null default 0,
    reply_tokens integer not null default 0,
    reply text not null default '',
    request text not null
);

create index exchanges_by_request on exchanges (patient_id, digest);
