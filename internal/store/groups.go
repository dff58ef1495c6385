package store

import (
	"time"

	"skein/internal/session"
)

// Group is a lead or an orchestrator, and the agents under it.
type Group struct {
	ID   string
	Dir  string // where its head works
	Repo string // the repository's .git, which all its worktrees share
	Goal string
	// Integration is the branch that approved work merges into. Only an orchestration has one.
	Integration string
	Colour      int
	Settings    string // in JSON
	Spawns      string // the times of the last hour's, in Unix milliseconds
	Head        int64  // the member who leads or orchestrates
	// AuditSize is how much of its history's file is committed. The history is kept
	// outside the database, whose every write checks all of its pages.
	AuditSize       int64
	Started, Active time.Time
}

func (g *Group) columns() []column {
	return []column{
		{"id", &g.ID}, {"dir", &g.Dir}, {"repo", &g.Repo}, {"goal", &g.Goal}, {"integration", &g.Integration}, {"colour", &g.Colour},
		{"settings", &g.Settings}, {"spawns", &g.Spawns}, {"head", &g.Head},
		{"audit_size", &g.AuditSize}, {"started", millis{&g.Started}}, {"active", millis{&g.Active}},
	}
}

// Standing is a member's place in its group, whatever its role is called.
type Standing int

// The standings.
const (
	Independent Standing = iota // in no group
	Leads
	Orchestrates
	Delegated
)

// Membership is what a session was in a group.
type Membership struct {
	Member   int64
	Group    string
	Role     string // as the person's config may call it
	Kind     string // the built-in role that it is one of
	Standing Standing
}

// MemberState is how far a member is in its life.
type MemberState string

// The states of a member.
const (
	Starting MemberState = "starting"
	Live     MemberState = "live"
	Stopped  MemberState = "stopped" // it went down with its group
	Ended    MemberState = "ended"
)

// Duty says whether a member owes a report.
type Duty string

// The duties.
const (
	Free    Duty = ""
	Tasked  Duty = "tasked"
	Blocked Duty = "blocked"
)

// Member is an agent of a group, over all its launches.
type Member struct {
	Membership
	Name        string
	Session     Key // its ID is empty until the CLI has minted one
	Model       string
	Permissions session.Permissions

	State    MemberState
	Identity string // what its tools present; renewed at each launch
	Launch   int64
	// While it is Starting, the process that starts it.
	StarterPID int
	StarterID  string
	Spawned    time.Time

	Dir, Worktree, Branch string
	Commit                string // that its checkout was made or last set at

	Task   int    // its number on the board
	Brief  string // the words of that task
	Duty   Duty
	Since  time.Time // of its last task, report or alarm
	Alarms int       // raised by the watchdog since then
	Report string    // its last

	Question string // that it has put to the person
	Asked    time.Time
	Told     time.Time // when it was last told its roster
	Held     string    // why its mail waits
}

func (m *Member) columns() []column {
	return []column{
		{"id", &m.Member}, {"group_id", &m.Group}, {"role", &m.Role}, {"kind", &m.Kind}, {"standing", &m.Standing}, {"name", &m.Name},
		{"harness", &m.Session.Harness}, {"session", &m.Session.ID}, {"model", &m.Model}, {"permissions", &m.Permissions},
		{"state", &m.State}, {"identity", &m.Identity}, {"launch", &m.Launch}, {"starter_pid", &m.StarterPID}, {"starter_id", &m.StarterID},
		{"spawned", millis{&m.Spawned}}, {"dir", &m.Dir}, {"worktree", &m.Worktree}, {"branch", &m.Branch}, {"commit_id", &m.Commit},
		{"task", &m.Task}, {"brief", &m.Brief}, {"duty", &m.Duty}, {"since", millis{&m.Since}}, {"alarms", &m.Alarms}, {"report", &m.Report},
		{"question", &m.Question}, {"asked", millis{&m.Asked}}, {"told", millis{&m.Told}}, {"held", &m.Held},
	}
}

// Groups returns every group, the latest activity first.
func (t *Tx) Groups() ([]Group, error) { return load[Group](t, "groups order by active desc") }

// Group returns a group, or nil.
func (t *Tx) Group(id string) (*Group, error) {
	return first(load[Group](t, "groups where id = ?", id))
}

// SaveGroup adds or changes a group.
func (t *Tx) SaveGroup(g *Group) error { return t.save("groups", g.columns()) }

// ForgetGroup removes a group and all that belongs to it. Its sessions become independent.
func (t *Tx) ForgetGroup(id string) error {
	return t.exec(`
		update launches set member = 0 where member in (select id from members where group_id = ?1);
		update sessions set member = 0, group_id = '', role = '', role_kind = '', standing = 0 where group_id = ?1;
		delete from mail where group_id = ?1; delete from task_notes where group_id = ?1; delete from tasks where group_id = ?1;
		delete from members where group_id = ?1; delete from groups where id = ?1`, id)
}

// Members returns a group's members, oldest first.
func (t *Tx) Members(group string) ([]Member, error) {
	return load[Member](t, "members where group_id = ? order by id", group)
}

// Member returns a member, or nil.
func (t *Tx) Member(id int64) (*Member, error) {
	return first(load[Member](t, "members where id = ?", id))
}

// LiveMembers returns the members of all groups that were last known to be running.
func (t *Tx) LiveMembers() ([]Member, error) { return load[Member](t, "members where state = ?", Live) }

// Identify returns the member who has an identity, or nil.
func (t *Tx) Identify(identity string) (*Member, error) {
	return first(load[Member](t, "members where identity = ? and identity != ''", identity))
}

// SaveMember adds or changes a member.
func (t *Tx) SaveMember(m *Member) error { return t.save("members", m.columns()) }

// RemoveMember removes a member who never started, and its mail.
func (t *Tx) RemoveMember(id int64) error {
	return t.exec(`delete from mail where recipient = ?1; delete from members where id = ?1`, id)
}

// enlist makes a launch its member's, so that none can run unknown to its group.
func (t *Tx) enlist(l *Launch) error {
	if l.Member == 0 {
		return nil
	}
	return t.exec(`update launches set member = ?1 where id = ?2; update members set launch = ?2, state = ?3 where id = ?1 and state = ?4`,
		l.Member, l.ID, Live, Starting)
}

// bindMember records that a member's launch holds a session.
func (t *Tx) bindMember(l *Launch, key Key) error {
	if l.Member == 0 {
		return nil
	}
	return t.exec(`update members set session = ?1 where id = ?2 and launch = ?3;
		update sessions set (member, group_id, role, role_kind, standing) = (m.id, m.group_id, m.role, m.kind, m.standing)
		from members m where m.id = ?2 and sessions.harness = ?4 and sessions.id = ?1`, key.ID, l.Member, l.ID, key.Harness)
}
