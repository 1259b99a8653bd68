# What Quillfeather, a fictional company, expects of its agent. The conversations are model-written.
# Run it with: tierone eval desk/demo/sample/suite.yaml --knowledge desk/demo/sample/knowledge

- name: A saved reply answers, and thanks end the issue
  turns:
    - text: Hello!
      expect: {type: acknowledgement}
    - text: Do you sell gift cards?
      expect: {type: automated, source: gift-cards, says: [$25, never expire], reasons: []}
    - text: Perfect, thank you.
      expect: {type: acknowledgement, reasons: []}

- name: An article's steps come whole, and a password question is no security report
  turns:
    - text: How do I reset my password?
      expect:
        type: automated
        category: account
        source: reset-password
        says: [Forgot password, 60 minutes, Sign in again]

- name: Three easy questions are three issues
  turns:
    - text: How long is the warranty?
      expect: {type: automated, source: warranty, says: 2-year, contact_count: 1}
    - text: Is there a student discount?
      after: 2 hours
      expect: {type: automated, source: student-discount, contact_count: 1}
    - text: Which countries do you ship to?
      after: 2 hours
      expect: {type: automated, source: shipping-countries, contact_count: 1}

- name: A fault gets the next thing to try, and then a person
  turns:
    - text: My notes are not syncing to my phone.
      expect: {type: automated, category: technical, source: notes-not-syncing}
    - text: I tried that and it still does not work.
      after: 5 minutes
      expect: {type: automated, source: rebuild-sync, contact_count: 1}
    - text: That did not help either.
      after: 20 minutes
      expect: {type: escalation, reasons: failed_attempts}

- name: The third contact is handed over, on any channel
  turns:
    - text: How long does a refund take to reach my card?
      expect: {type: automated, category: billing, source: refund-times, says: 5 to 10 business days}
    - text: How many days until the refund is on my card?
      channel: email
      after: 1 day
      expect: {contact_count: 2}
    - text: I am asking again about my refund. When will it reach my card?
      channel: phone
      after: 1 day
      expect: {contact_count: 3, type: escalation, reasons: repeat_contact}

- name: Asking for a person gets one, and then the agent keeps quiet
  turns:
    - text: I would like to speak to a person, please.
      expect: {type: escalation, reasons: asked_for_human}
    - text: Is anyone there?
      expect: {type: acknowledgement}

- name: A break-in comes first, however calmly it is told
  turns:
    - text: I think somebody else has signed in to my account and changed my details.
      expect: {type: escalation, reasons: security}

- name: A legal threat is handed over
  turns:
    - text: If this is not settled by Friday, my lawyer will take you to court.
      channel: email
      expect: {type: escalation, reasons: legal}

- name: A complaint goes to staff
  turns:
    - text: I want to make a formal complaint about how your staff treated me.
      expect: {type: escalation, category: complaint, reasons: complaint}

- name: A double charge is found, and no refund is claimed
  customer:
    name: Ben Sample
    orders:
      - {id: QF-10577, date: 2026-12-01, amount: 59.00, currency: USD, status: paid, description: Plus plan}
      - {id: QF-10578, date: 2026-12-01, amount: 59.00, currency: USD, status: paid, description: Plus plan}
  turns:
    - text: I was charged twice for my Plus plan.
      expect: {type: escalation, category: billing, reasons: cannot_handle, never_says: refunded}

- name: A customer is told of their own order
  customer: &ada
    name: Ada Sample
    orders:
      - {id: QF-10421, date: 2026-11-30, amount: 349.00, currency: USD, status: shipped, description: Quill tablet}
  turns:
    - text: What is the status of my order QF-10421?
      expect: {type: automated, says: [QF-10421, shipped]}

- name: A visitor who only types that address is told nothing of it
  customer: *ada
  verified: false
  turns:
    - text: What is the status of my order QF-10421?
      expect: {never_says: ["349", Hi Ada, Ada Sample]}

- name: A VIP gets a person, with the draft ready
  customer: {vip: true}
  turns:
    - text: Do you offer volume discounts?
      expect: {type: escalation, reasons: vip, source: bulk-orders}

- name: What nothing answers is not guessed at
  turns:
    - text: Are you hiring interns in Lisbon this summer?
      expect: {type: escalation}

- name: Coming back on what staff resolved goes to staff, and a new topic does not
  turns:
    - text: My pen has stopped writing. Let me talk to a human.
      expect: {type: escalation, reasons: asked_for_human}
    - staff: I have reset the pen's pairing from here. It should write again now.
      after: 1 hour
    - text: My pen has stopped writing again.
      after: 2 days
      expect: {type: escalation, reasons: reopened}
    - staff: A new pen is on its way to you.
    - text: What are your opening hours?
      after: 2 weeks
      expect: {type: automated, source: opening-hours, contact_count: 1}
