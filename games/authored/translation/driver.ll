; The part of every file's machine code that is the same: the engine's five functions, around the file's own methods.
; Names after a dollar sign are filled in by machine.py. layout.py describes the state.
;
; The file's methods take (state, report, out, given, generator). They return a count or the next seat; or FAULTED, with
; the fault in the report; or WAITS, when chance has yet to give an event.

!0 = !{!"branch_weights", i32 100000, i32 1}
declare {i64, i1} @llvm.sadd.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.ssub.with.overflow.i64(i64, i64)
declare {i64, i1} @llvm.smul.with.overflow.i64(i64, i64)
declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal i64 @get(ptr %array, i64 %index) alwaysinline {
  %place = getelementptr i64, ptr %array, i64 %index
  %value = load i64, ptr %place
  ret i64 %value
}

define internal void @set(ptr %array, i64 %index, i64 %value) alwaysinline {
  %place = getelementptr i64, ptr %array, i64 %index
  store i64 %value, ptr %place
  ret void
}

; A power, and whether it overflows. Past 64 only the exponent's parity can matter.
define internal {i64, i1} @power(i64 %base, i64 %exponent) {
start:
  %parity = and i64 %exponent, 1
  %enough = add i64 %parity, 64
  %times = call i64 @llvm.umin.i64(i64 %exponent, i64 %enough)
  br label %top
top:
  %done = phi i64 [0, %start], [%more, %multiply]
  %value = phi i64 [1, %start], [%product, %multiply]
  %finished = icmp eq i64 %done, %times
  br i1 %finished, label %fits, label %multiply
multiply:
  %pair = call {i64, i1} @llvm.smul.with.overflow.i64(i64 %value, i64 %base)
  %product = extractvalue {i64, i1} %pair, 0
  %overflow = extractvalue {i64, i1} %pair, 1
  %more = add i64 %done, 1
  br i1 %overflow, label %too_large, label %top
fits:
  %result = insertvalue {i64, i1} zeroinitializer, i64 %value, 0
  ret {i64, i1} %result
too_large:
  ret {i64, i1} %pair
}

define internal i1 @absent(ptr %moves, i64 %count, i64 %move) noinline {
start:
  br label %top
top:
  %i = phi i64 [0, %start], [%following, %look]
  %finished = icmp eq i64 %i, %count
  br i1 %finished, label %end, label %look
look:
  %other = call i64 @get(ptr %moves, i64 %i)
  %following = add i64 %i, 1
  %same = icmp eq i64 %other, %move
  br i1 %same, label %end, label %top
end:
  ret i1 %finished
}

; The cards in a deck. Each count is capped, so that the sum cannot overflow.
define internal i64 @total(ptr %deck, i64 %size) {
start:
  br label %top
top:
  %i = phi i64 [0, %start], [%following, %top]
  %before = phi i64 [0, %start], [%sum, %top]
  %count = call i64 @get(ptr %deck, i64 %i)
  %capped = call i64 @llvm.umin.i64(i64 %count, i64 2147483648)
  %sum = add i64 %before, %capped
  %following = add i64 %i, 1
  %more = icmp slt i64 %following, %size
  br i1 %more, label %top, label %end
end:
  ret i64 %sum
}

; The same as common.compiled.randomness.below.
define internal i64 @below(ptr %generator, i64 %bound) alwaysinline {
  %old = load i64, ptr %generator
  %a = add i64 %old, u0x9E3779B97F4A7C15
  store i64 %a, ptr %generator
  %a30 = lshr i64 %a, 30
  %b = xor i64 %a, %a30
  %c = mul i64 %b, u0xBF58476D1CE4E5B9
  %c27 = lshr i64 %c, 27
  %d = xor i64 %c, %c27
  %e = mul i64 %d, u0x94D049BB133111EB
  %e31 = lshr i64 %e, 31
  %f = xor i64 %e, %e31
  %high = lshr i64 %f, 32
  %scaled = mul i64 %high, %bound
  %number = lshr i64 %scaled, 32
  ret i64 %number
}

define i64 @pick(ptr %generator, i64 %bound) {
  %number = call i64 @below(ptr %generator, i64 %bound)
  ret i64 %number
}

; A side of a die, or a card if there is a deck.
define internal i64 @sample(i64 %choices, ptr %deck, ptr %generator) {
start:
  %is_die = icmp eq ptr %deck, null
  br i1 %is_die, label %die, label %cards
die:
  %side = call i64 @below(ptr %generator, i64 %choices)
  %face = add i64 %side, 1
  ret i64 %face
cards:
  %total = call i64 @total(ptr %deck, i64 %choices)
  %chosen = call i64 @below(ptr %generator, i64 %total)
  br label %top
top:
  %i = phi i64 [0, %cards], [%following, %top]
  %left = phi i64 [%chosen, %cards], [%rest, %top]
  %count = call i64 @get(ptr %deck, i64 %i)
  %rest = sub i64 %left, %count
  %following = add i64 %i, 1
  %further = icmp sge i64 %rest, 0
  %within = icmp slt i64 %following, %choices
  %more = and i1 %further, %within
  br i1 %more, label %top, label %end
end:
  ret i64 %i
}

; A move's event: one that has come already; or a new one, in a playout; or else -1, and the state says what is asked.
define internal i64 @event(ptr %state, i64 %asked, i64 %choices, ptr %deck, ptr %generator) {
start:
  %known = call i64 @get(ptr %state, i64 $KNOWN)
  %has_come = icmp slt i64 %asked, %known
  br i1 %has_come, label %recall, label %new
recall:
  %events = getelementptr i64, ptr %state, i64 $EVENTS
  %place = getelementptr i16, ptr %events, i64 %asked
  %short = load i16, ptr %place
  %old = zext i16 %short to i64
  ret i64 %old
new:
  %must_wait = icmp eq ptr %generator, null
  br i1 %must_wait, label %ask, label %draw
draw:
  %drawn = call i64 @sample(i64 %choices, ptr %deck, ptr %generator)
  ret i64 %drawn
ask:
  %has_deck = icmp ne ptr %deck, null
  %from_deck = zext i1 %has_deck to i64
  call void @set(ptr %state, i64 $CHOICES, i64 %choices)
  call void @set(ptr %state, i64 $FROM_DECK, i64 %from_deck)
  br i1 %has_deck, label %copy, label %end
copy:
  %counts = getelementptr i64, ptr %state, i64 $DECK
  %cells = call i64 @llvm.umin.i64(i64 %choices, i64 $DECK_CELLS)
  %bytes = mul i64 %cells, 8
  call void @llvm.memcpy.p0.p0.i64(ptr %counts, ptr %deck, i64 %bytes, i1 false)
  br label %end
end:
  ret i64 -1
}

define internal ptr @asked_deck(ptr %state) alwaysinline {
  %from_deck = call i64 @get(ptr %state, i64 $FROM_DECK)
  %is_die = icmp eq i64 %from_deck, 0
  %counts = getelementptr i64, ptr %state, i64 $DECK
  %deck = select i1 %is_die, ptr null, ptr %counts
  ret ptr %deck
}

define internal void @end_in_a_draw(ptr %state, i64 %ending) {
  call void @set(ptr %state, i64 $MOVER, i64 $OVER)
  call void @set(ptr %state, i64 $ENDING, i64 %ending)
  %outcomes = getelementptr i64, ptr %state, i64 $OUTCOMES
  store [$PLAYERS x i64] $ALL_DRAW, ptr %outcomes
  ret void
}

define internal void @end_in_a_fault(ptr %state, ptr %report) noinline cold {
  call void @end_in_a_draw(ptr %state, i64 $FAULT)
  %site = call i64 @get(ptr %report, i64 $FAULT_SITE)
  %value = call i64 @get(ptr %report, i64 $FAULT_VALUE)
  call void @set(ptr %state, i64 $DETAILS, i64 %site)
  %second = add i64 $DETAILS, 1
  call void @set(ptr %state, i64 %second, i64 %value)
  ret void
}

; Run `play` or `setup` from its beginning. If it must wait for chance, what it did is undone, where that is asked for.
define internal void @advance(ptr %state, ptr %report, i64 %move, ptr %generator, i1 %undo) alwaysinline {
start:
  %saved = alloca [$SAVED_BYTES x i8], align 8
  %may_undo = and i1 %undo, $HAS_CHANCE
  br i1 %may_undo, label %save, label %choose
save:
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %state, i64 $SAVED_BYTES, i1 false)
  br label %choose
choose:
  %is_setup = icmp eq i64 %move, $SETUP
  br i1 %is_setup, label %arrange, label %make
arrange:
  %first = call i64 @setup(ptr %state, ptr %report, ptr null, i64 0, ptr %generator)
  br label %ran
make:
  %following = call i64 @play(ptr %state, ptr %report, ptr null, i64 %move, ptr %generator)
  br label %ran
ran:
  %next = phi i64 [%first, %arrange], [%following, %make]
  %counts = phi i64 [0, %arrange], [1, %make]
  switch i64 %next, label %finished [i64 $FAULTED, label %faulted i64 $WAITS, label %waits]
faulted:
  call void @end_in_a_fault(ptr %state, ptr %report)
  ret void
waits:
  br i1 %may_undo, label %restore, label %wait
restore:
  call void @llvm.memcpy.p0.p0.i64(ptr %state, ptr %saved, i64 $SAVED_BYTES, i1 false)
  br label %wait
wait:
  call void @set(ptr %state, i64 $MOVER, i64 $CHANCE)
  call void @set(ptr %state, i64 $WAITING, i64 %move)
  ret void
finished:
  br i1 $HAS_CHANCE, label %tidy, label %count
tidy:
  %drawn = call i64 @get(ptr %state, i64 $DRAWN)
  %asked = call i64 @get(ptr %report, i64 $EVENTS_ASKED)
  %all_drawn = add i64 %drawn, %asked
  call void @set(ptr %state, i64 $DRAWN, i64 %all_drawn)
  %asking = getelementptr i64, ptr %state, i64 $WAITING
  call void @llvm.memset.p0.i64(ptr %asking, i8 0, i64 $ASKING_BYTES, i1 false)
  br label %count
count:
  %before = call i64 @get(ptr %state, i64 $MADE)
  %made = add i64 %before, %counts
  call void @set(ptr %state, i64 $MADE, i64 %made)
  %ending = call i64 @get(ptr %state, i64 $ENDING)
  %settled = icmp ne i64 %ending, 0
  br i1 %settled, label %over, label %unsettled
over:
  call void @set(ptr %state, i64 $MOVER, i64 $OVER)
  ret void
unsettled:
  %too_long = icmp sge i64 %made, $LONGEST
  br i1 %too_long, label %stop, label %go_on
stop:
  call void @end_in_a_draw(ptr %state, i64 $TOO_LONG)
  ret void
go_on:
  call void @set(ptr %state, i64 $MOVER, i64 %next)
  call void @set(ptr %state, i64 $TURN, i64 %next)
  ret void
}

; Make a move of any kind: a player's, a chance event, or the one that owns up to a fault in `moves`.
define internal void @step(ptr %state, i64 %move, i1 %undo) noinline {
start:
  %report = alloca [4 x i64]
  store [4 x i64] zeroinitializer, ptr %report
  %mover = call i64 @get(ptr %state, i64 $MOVER)
  %by_chance = icmp eq i64 %mover, $CHANCE
  %is_event = and i1 %by_chance, $HAS_CHANCE
  br i1 %is_event, label %note, label %by_player
note:
  %known = call i64 @get(ptr %state, i64 $KNOWN)
  %last = call i64 @llvm.umin.i64(i64 %known, i64 $LAST_EVENT)
  %events = getelementptr i64, ptr %state, i64 $EVENTS
  %place = getelementptr i16, ptr %events, i64 %last
  %short = trunc i64 %move to i16
  store i16 %short, ptr %place
  %more = add i64 %last, 1
  call void @set(ptr %state, i64 $KNOWN, i64 %more)
  %waiting = call i64 @get(ptr %state, i64 $WAITING)
  br label %run
by_player:
  %owns_up = icmp eq i64 %move, $FAULT_MOVE
  br i1 %owns_up, label %own_up, label %run
own_up:
  call void @find_fault(ptr %state, ptr %report)
  ret void
run:
  %made = phi i64 [%waiting, %note], [%move, %by_player]
  call void @advance(ptr %state, ptr %report, i64 %made, ptr null, i1 %undo)
  ret void
}

define internal void @find_fault(ptr %state, ptr %report) noinline cold {
  %room = alloca [$MAX_LEGAL x i64]
  call i64 @moves(ptr %state, ptr %report, ptr %room, i64 $MAX_LEGAL, ptr null)
  call void @end_in_a_fault(ptr %state, ptr %report)
  ret void
}

define void @apply(ptr %data, ptr %state, i64 %size, i64 %move) {
  call void @step(ptr %state, i64 %move, i1 true)
  ret void
}

; For features: what a move has done when it first needs chance. The match cannot go on from such a state.
define void @preview(ptr %data, ptr %state, i64 %size, i64 %move) {
  call void @step(ptr %state, i64 %move, i1 false)
  ret void
}

define i64 @legal_moves(ptr %data, ptr %state, i64 %size, ptr %moves, i64 %room) {
start:
  %report = alloca [4 x i64]
  store i64 0, ptr %report
  %mover = call i64 @get(ptr %state, i64 $MOVER)
  %by_chance = icmp eq i64 %mover, $CHANCE
  %is_event = and i1 %by_chance, $HAS_CHANCE
  %most = call i64 @llvm.umin.i64(i64 %room, i64 $MAX_LEGAL)
  br i1 %is_event, label %events, label %by_player
by_player:
  %count = call i64 @moves(ptr %state, ptr %report, ptr %moves, i64 %most, ptr null)
  %faulted = icmp slt i64 %count, 0
  br i1 %faulted, label %fault, label %listed
listed:
  ret i64 %count
fault:
  store i64 $FAULT_MOVE, ptr %moves
  ret i64 1
events:
  %asked = call i64 @get(ptr %state, i64 $CHOICES)
  %choices = call i64 @llvm.umin.i64(i64 %asked, i64 %most)
  %from_deck = call i64 @get(ptr %state, i64 $FROM_DECK)
  %lowest = sub i64 1, %from_deck
  br label %top
top:
  %i = phi i64 [0, %events], [%following, %top]
  %found = phi i64 [0, %events], [%more, %top]
  %event = add i64 %i, %lowest
  call void @set(ptr %moves, i64 %found, i64 %event)
  %weight = call i64 @weight(ptr %state, i64 %event)
  %possible = call i64 @llvm.umin.i64(i64 %weight, i64 1)
  %more = add i64 %found, %possible
  %following = add i64 %i, 1
  %goes_on = icmp slt i64 %following, %choices
  br i1 %goes_on, label %top, label %end
end:
  ret i64 %more
}

; How many of the die's sides or the deck's cards bring an event.
define internal i64 @weight(ptr %state, i64 %event) {
start:
  %deck = call ptr @asked_deck(ptr %state)
  %is_die = icmp eq ptr %deck, null
  br i1 %is_die, label %die, label %cards
die:
  ret i64 1
cards:
  %count = call i64 @get(ptr %deck, i64 %event)
  ret i64 %count
}

define i64 @chance(ptr %data, ptr %state, i64 %size, ptr %generator, i64 %one) {
start:
  br i1 $HAS_CHANCE, label %draw, label %never
never:
  ret i64 0
draw:
  %choices = call i64 @get(ptr %state, i64 $CHOICES)
  %deck = call ptr @asked_deck(ptr %state)
  %event = call i64 @sample(i64 %choices, ptr %deck, ptr %generator)
  ret i64 %event
}

define double @event_chance(ptr %data, ptr %state, i64 %size, i64 %event) {
start:
  br i1 $HAS_CHANCE, label %weigh, label %never
never:
  ret double 0.0
weigh:
  %choices = call i64 @get(ptr %state, i64 $CHOICES)
  %deck = call ptr @asked_deck(ptr %state)
  %is_die = icmp eq ptr %deck, null
  br i1 %is_die, label %divide, label %cards
cards:
  %total = call i64 @total(ptr %deck, i64 %choices)
  br label %divide
divide:
  %all = phi i64 [%choices, %weigh], [%total, %cards]
  %weight = call i64 @weight(ptr %state, i64 %event)
  %top = sitofp i64 %weight to double
  %bottom = sitofp i64 %all to double
  %share = fdiv double %top, %bottom
  ret double %share
}

; Play at random until the end, or until the report counts more than so many steps. Chance is drawn as it is needed,
; in the order that `chance` would draw it. Returns the number of the players' moves.
define i64 @play_within(ptr %report, ptr %state, ptr %moves, i64 %room, ptr %generator, i64 %steps) noinline {
start:
  %most = call i64 @llvm.umin.i64(i64 %room, i64 $MAX_LEGAL)
  br label %top
top:
  %made = phi i64 [0, %start], [%now_made, %run]
  %mover = call i64 @get(ptr %state, i64 $MOVER)
  %over = icmp eq i64 %mover, $OVER
  %taken = call i64 @get(ptr %report, i64 $STEPS_TAKEN)
  %spent = icmp sgt i64 %taken, %steps
  %stop = or i1 %over, %spent
  br i1 %stop, label %end, label %going
going:
  %by_chance = icmp eq i64 %mover, $CHANCE
  %is_event = and i1 %by_chance, $HAS_CHANCE
  br i1 %is_event, label %resume, label %list
resume:
  %waiting = call i64 @get(ptr %state, i64 $WAITING)
  br label %run
list:
  %count = call i64 @moves(ptr %state, ptr %report, ptr %moves, i64 %most, ptr null)
  %faulted = icmp slt i64 %count, 0
  br i1 %faulted, label %fault, label %pick
pick:
  %place = call i64 @below(ptr %generator, i64 %count)
  %picked = call i64 @get(ptr %moves, i64 %place)
  %one_more = add i64 %made, 1
  br label %run
run:
  %move = phi i64 [%waiting, %resume], [%picked, %pick]
  %now_made = phi i64 [%made, %resume], [%one_more, %pick]
  call void @advance(ptr %state, ptr %report, i64 %move, ptr %generator, i1 false)
  br label %top
fault:
  call void @end_in_a_fault(ptr %state, ptr %report)
  br label %end
end:
  ret i64 %made
}

; `data` holds the steps that are allowed for in a move. A playout that takes more counts as so many more moves, so that
; a search's budget binds even where moves are far slower than any in the trial matches.
define i64 @play_out(ptr %data, ptr %state, i64 %size, ptr %moves, i64 %room, ptr %generator, i64 %one) {
  %report = alloca [4 x i64]
  store i64 0, ptr %report
  %made = call i64 @play_within(ptr %report, ptr %state, ptr %moves, i64 %room, ptr %generator, i64 9223372036854775807)
  %taken = load i64, ptr %report
  %allowed = load i64, ptr %data
  %worth = udiv i64 %taken, %allowed
  %counted = call i64 @llvm.smax.i64(i64 %made, i64 %worth)
  ret i64 %counted
}
