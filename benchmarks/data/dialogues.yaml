# Model-written and model-labelled conversations with the sample company.

- name: "silent after a staff reply until they resolve"
  turns:
    - text: "can i get an actual human pls"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - staff_reply: "Hi, this is Marta from support. What can I do for you?"
    - text: "my pen keeps skipping when i write"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "also Do you ship abroad?"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - staff: "A new tip should cure the skipping, and yes, we ship to many countries. Take care!"
    - text: "oh one more, is there a student discount?"
      expect:
        answer: ["15% off one Quill a year"]
        tickets: 1

- name: "take-over, then hand back"
  customer: {name: "Ann"}
  turns:
    - text: "Can you engrave my daughter's initials on the back before you send it?"
      expect:
        handed_over: true
        tickets: 1
    - staff_does: take_over
    - text: "and how long is the warranty on the tablet"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "hello??"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - staff_does: hand_back
    - text: "do you accept paypal?"
      expect:
        answer: ["We accept Visa, Mastercard and American Express"]
        tickets: 1

- name: "button after an answer, staff talk, hand back"
  turns:
    - text: "how do i download an invoice"
      expect:
        answer: ["beside the one you need"]
        tickets: 0
    - text: "I'd like to talk to a person."
      person: true
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 1
        ticket_says: ["invoice"]
    - staff_reply: "Hello, Dev here. I'm looking at your invoices now."
    - text: "cheers. btw what are your opening hours"
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1
    - text: "are you a real person?"
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1
    - staff_does: hand_back
    - text: "Does the Quill have a left handed mode?"
      expect:
        answer: ["The Quill works in either hand"]
        tickets: 1

- name: "colour goes to the ticket that asked"
  turns:
    - text: "You sent me the wrong colour cover in order 48213. I need a person to swap it please."
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - text: "while i wait, is there an app for linux?"
      expect:
        answer: ["There is no Linux app"]
        tickets: 1
    - staff_reply: "Sorry about that! Which colour did you order?"
    - text: "The blue one"
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1
        silent: true

- name: "mail answer to staff arrives after another question"
  customer: {name: "Priya"}
  turns:
    - text: "Hello,\n\nI'd like a member of staff to change the delivery address on order 77120, as I have just moved.\n\nRegards,\nPriya"
      channel: email
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - staff_reply: "Hi Priya, of course. What is the new address?"
    - text: "Hello,\n\nA separate question: do your gift cards expire?\n\nPriya"
      after: 2 hours
      expect:
        answer: ["never expire, and can pay for tablets"]
        tickets: 1
    - text: "It's 14 Alder Road, Leeds LS6 2QT."
      after: 3 hours
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "late answer to staff after two easy questions"
  turns:
    - text: "do you have a trade-in scheme for old e-readers?"
      expect:
        handed_over: true
        tickets: 1
    - text: "how much is a replacement pen"
      expect:
        answer: ["A replacement pen costs $59"]
        tickets: 1
    - text: "can it open epub files?"
      expect:
        answer: ["opens PDF and EPUB files"]
        tickets: 1
    - staff_reply: "We may be able to arrange something. How old is your e-reader?"
    - text: "about three years i think"
      after: 45 minutes
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "asides while trying the charging steps"
  turns:
    - text: "my quill wont charge, been plugged in all night and nothing"
      expect:
        answer: ["wall charger of at least 10 W"]
        tickets: 0
    - text: "ok"
      expect:
        silent: true
        tickets: 0
    - text: "gimme a min, looking for the other plug"
      expect:
        silent: true
        tickets: 0
    - text: "yesss its charging now, ty"
      after: 8 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0

- name: "emoji aside, then a confirmation"
  turns:
    - text: "forgot my pasword cant get in"
      expect:
        answer: ["expires after 60 minutes"]
        tickets: 0
    - text: "👍"
      expect:
        silent: true
        tickets: 0
    - text: "Got back in, all sorted."
      after: 4 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0
    - text: "honestly best support ive had all year"
      expect:
        silent: false
        tickets: 0

- name: "thanks but still broken is not resolved"
  turns:
    - text: "My notes aren't showing up in the phone app"
      expect:
        answer: ["keep the tablet awake for 2 minutes"]
        tickets: 0
    - text: "right, trying that now"
      expect:
        silent: true
        tickets: 0
    - text: "thanks but they still aren't syncing after all that"
      after: 5 minutes
      expect:
        answer: ["Rebuilding it does not delete any notes"]
        same_issue_as: 1
        never_says: ["keep the tablet awake for 2 minutes"]
        tickets: 0
    - text: "k brb"
      expect:
        silent: true
        tickets: 0
    - text: "that fixed it"
      after: 20 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0

- name: "greeting, vague, then the fault"
  turns:
    - text: "hi"
      expect:
        silent: false
        tickets: 0
    - text: "got a problem"
      expect:
        type: "clarification"
        tickets: 0
    - text: "my notes wont sync"
      expect:
        answer: ["keep the tablet awake for 2 minutes"]
        same_issue_as: 2
        tickets: 0
        never_says: ["Thanks for getting in touch"]

- name: "pen trouble in fragments"
  turns:
    - text: "heyy 👋"
      expect:
        silent: false
        tickets: 0
    - text: "somethings not working"
      expect:
        type: "clarification"
        tickets: 0
    - text: "the pen. leaves no mark at all"
      expect:
        answer: ["check that a pen tool is selected"]
        same_issue_as: 2
        tickets: 0
    - text: "hang on"
      expect:
        silent: true
        tickets: 0
    - text: "lol i had the eraser on. works now thx"
      expect:
        resolved: true
        same_issue_as: 2
        tickets: 0

- name: "polite and vague, then a tracking question"
  customer: {name: "Harold"}
  turns:
    - text: "Good afternoon."
      expect:
        silent: false
        tickets: 0
    - text: "I wonder if you could help me with something."
      expect:
        type: "clarification"
        tickets: 0
    - text: "I can't find the tracking number for my order."
      expect:
        answer: ["We email you a tracking link"]
        same_issue_as: 2
        tickets: 0
    - text: "Found it, thank you very much."
      expect:
        resolved: true
        same_issue_as: 2
        tickets: 0

- name: "return detail that the article lacks"
  turns:
    - text: "How do I send my Quill back for a return?"
      expect:
        answer: ["Print the prepaid label that we email"]
        tickets: 0
    - text: "can the courier collect it from my house instead?"
      expect:
        silent: false
        never_says: ["Print the prepaid label that we email"]
    - text: "and how long till a refund shows up on my credit card"
      expect:
        answer: ["5 to 10 business days"]

- name: "export detail that the article lacks, then a person"
  turns:
    - text: "how can i export a notebook as pdf"
      expect:
        answer: ["press and hold the notebook"]
        tickets: 0
    - text: "what dpi does it come out at?"
      expect:
        silent: false
        never_says: ["press and hold the notebook"]
    - text: "just let me ask a human"
      expect:
        silent: false
        tickets: 1
        ticket_says: ["dpi"]

- name: "detail found in another section"
  turns:
    - text: "how do i cancel my plus subscription"
      expect:
        answer: ["cancel Plus or Family at any time"]
        tickets: 0
    - text: "what happens to my notes after i cancel?"
      expect:
        answer: ["Every note stays on your tablet"]
        never_says: ["We email a confirmation within 10 minutes"]
        tickets: 0
    - text: "could i just pause it for the summer instead"
      expect:
        silent: false
        never_says: ["We email a confirmation within 10 minutes", "Every note stays on your tablet"]

- name: "warranty answered, shop visit handed over"
  turns:
    - text: "How long is the warranty on the tablet? And do you have a showroom in Chicago where I can try one?"
      expect:
        answer: ["has a 2-year warranty"]
        handed_over: true
        tickets: 1
    - text: "anyone there?"
      after: 7 minutes
      expect:
        silent: false
        tickets: 1
    - text: "do u sell gift cards"
      expect:
        answer: ["We sell digital gift cards"]
        tickets: 1

- name: "the unanswerable question comes first"
  turns:
    - text: "hiya"
      expect:
        silent: false
        tickets: 0
    - text: "two things - are you hiring designers atm? also can i pay with apple pay"
      expect:
        answer: ["PayPal, Apple Pay and Google Pay"]
        handed_over: true
        tickets: 1
    - text: "how much is express shipping in the US"
      expect:
        answer: ["Express shipping takes 1 to 2 business days"]
        tickets: 1
        never_says: ["Thanks for getting in touch"]

- name: "long mail with two questions"
  customer: {name: "Tom"}
  turns:
    - text: "Dear Quillfeather,\n\nI run a small architecture practice and, after years of losing paper notebooks on trains, we have finally decided to go digital. Do you offer a discount on an order of 20 tablets? Also, can you print our company logo on the covers?\n\nKind regards,\nTom Okafor\nOkafor Studio"
      channel: email
      expect:
        answer: ["10 to 49 tablets get 10% off"]
        handed_over: true
        tickets: 1
    - staff: "Hi Tom, I'm afraid we can't print logos on covers at the moment."
    - text: "Hello again,\n\nHow do I add our VAT number to invoices?\n\nTom"
      after: 3 hours
      expect:
        answer: ["Enter the company name, address and VAT"]
        tickets: 1

- name: "waiting, with a second hand-off joining the ticket"
  turns:
    - text: "is there an affiliate program i can join"
      expect:
        handed_over: true
        tickets: 1
    - text: "sooo is somebody coming or"
      after: 6 minutes
      expect:
        silent: false
        tickets: 1
    - text: "what are your support hours"
      expect:
        answer: ["Monday to Friday, 9 am to 6 pm"]
        tickets: 1
    - text: "whats the carbon footprint of making one tablet?"
      expect:
        handed_over: true
        tickets: 1
        same_ticket_as: 1

- name: "always told when asking, not for each detail"
  turns:
    - text: "I was charged twice for order 55902 and I want to speak to someone"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - text: "how much longer will this take?"
      after: 8 minutes
      expect:
        silent: false
        tickets: 1
    - text: "both charges for order 55902 were on the 3rd"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "still there???"
      expect:
        silent: false
        tickets: 1

- name: "button hands over the second question"
  turns:
    - text: "do you ship to australia"
      expect:
        answer: ["Australia, New Zealand and Japan"]
        tickets: 0
    - text: "my 2fa code keeps getting rejected"
      expect:
        answer: ["Codes change every 30 seconds"]
        tickets: 0
    - text: "I'd like to talk to a person."
      person: true
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 2
        ticket_says: ["rejected"]

- name: "person in words after failed steps"
  turns:
    - text: "Tracking for my parcel hasn't updated since yesterday"
      expect:
        answer: ["can take 24 hours to show anything"]
        tickets: 0
    - text: "hmm"
      expect:
        silent: true
        tickets: 0
    - text: "nah that doesnt help, put me through to someone"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 1
        ticket_says: ["parcel"]
    - text: "any news?"
      after: 10 minutes
      expect:
        silent: false
        tickets: 1

- name: "bot question, then an answer and praise"
  turns:
    - text: "Are you a bot?"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "fair enough. how much does the family plan cost"
      expect:
        answer: ["$9 a month or $90 a year"]
        tickets: 0
    - text: "you're a star ⭐"
      expect:
        silent: false
        tickets: 0
        never_says: ["$9 a month"]

- name: "praise first, bot question later"
  turns:
    - text: "Just wanted to say I absolutely love my Quill, best thing I've bought in years!"
      expect:
        silent: false
        tickets: 0
        never_says: ["1.", "Settings >"]
    - text: "can i read kindle books on it?"
      expect:
        answer: ["including Kindle books"]
        tickets: 0
    - text: "wait is this a real person or ai"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "ok then id like the real person please"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1

- name: "search ranking pitch and its chasers"
  turns:
    - text: "Hi there,\n\nI noticed your website isn't ranking on the first page of Google. Our SEO agency has helped 200+ brands triple their traffic. Do you have 15 minutes for a call this week?\n\nBest,\nChad\nRankRocket"
      channel: email
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Hi, bumping this to the top of your inbox. Our SEO packages start at $299 a month and I'd love to send your team a free audit.\n\nChad"
      channel: email
      after: 2 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Last try! If growing Quillfeather's organic traffic is a priority this quarter, book a demo on my calendar and I'll take 20% off our services."
      channel: email
      after: 3 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0

- name: "supplier pitch, then a real question"
  turns:
    - text: "Dear Purchasing Manager,\n\nWe are a leading manufacturer of USB-C cables and tablet covers with 12 years OEM experience. Factory price, low MOQ. May I send you our catalogue and free samples?\n\nLily, Export Sales"
      channel: email
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Dear friend, did you see our offer? We can supply your company covers at the best wholesale price. Looking forward to long-term cooperation."
      channel: email
      after: 1 day
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Hello, I would like to buy a Quill for myself. Which countries do you ship to?"
      after: 2 days
      expect:
        answer: ["all countries of the European Union"]
        tickets: 0

- name: "a buyer's mail is no pitch, the seller's is"
  turns:
    - text: "Hello,\n\nI'm head of procurement at Northfield Academy. We would like 60 tablets. Do you offer volume pricing?\n\nJo Marsh"
      channel: email
      expect:
        answer: ["50 or more get 18% off"]
        tickets: 0
    - text: "That's just what I needed, thank you.\n\nJo"
      after: 20 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0
    - text: "Hi team,\n\nOn the side I run a lead generation agency. We can deliver 50 qualified sales meetings a month for Quillfeather, guaranteed. Open to a quick intro call about our services?\n\nJo"
      channel: email
      after: 2 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0

- name: "German hand-off, then staff"
  turns:
    - text: "Guten Tag, kann ich mein Gerät bei Ihnen mit meinem Namen gravieren lassen?"
      expect:
        handed_over: true
        tickets: 1
        language: "de"
    - staff_reply: "Guten Tag, hier ist Lena. Ich frage kurz nach."
    - text: "Danke. Liefern Sie auch nach Österreich?"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "French hand-off and waiting"
  turns:
    - text: "Bonjour, avez-vous une boutique à Lyon où je pourrais essayer la tablette ?"
      expect:
        handed_over: true
        tickets: 1
        language: "fr"
    - text: "il y a quelqu'un ?"
      after: 7 minutes
      expect:
        silent: false
        tickets: 1
    - staff_reply: "Bonjour, ici Paul. Je vérifie tout de suite."
    - text: "d'accord, merci"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Italian mail and the answer to staff"
  customer: {name: "Giulia"}
  turns:
    - text: "Buongiorno,\n\nvorrei sapere se è possibile fare uno stage presso la vostra azienda questa estate.\n\nCordiali saluti,\nGiulia"
      channel: email
      expect:
        handed_over: true
        tickets: 1
        language: "it"
    - staff_reply: "Buongiorno Giulia, in quale mese potrebbe iniziare?"
    - text: "A luglio, se possibile."
      after: 2 hours
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "Polish hand-off and a take-over"
  turns:
    - text: "Dzień dobry, chciałbym porozmawiać z człowiekiem w sprawie mojego zamówienia."
      expect:
        handed_over: true
        tickets: 1
        language: "pl"
    - staff_does: take_over
    - text: "paczka jeszcze nie dotarła"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Japanese hand-off"
  turns:
    - text: "すみません、東京に実物を試せるお店はありますか?"
      expect:
        handed_over: true
        tickets: 1
        language: "ja"
    - staff_reply: "お問い合わせありがとうございます。確認いたします。"
    - text: "よろしくお願いします"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "draft-only greets and sends no answer"
  draft_only: true
  turns:
    - text: "Hello"
      expect:
        silent: false
        tickets: 0
    - text: "how do i change the email on my account"
      expect:
        handed_over: true
        tickets: 1
        reasons: ["draft_only"]
        never_says: ["Enter the new address and your password"]
    - text: "is anybody going to reply?"
      after: 6 minutes
      expect:
        silent: false
        tickets: 1

- name: "draft-only small talk opens no ticket"
  draft_only: true
  turns:
    - text: "morning!"
      expect:
        silent: false
        tickets: 0
    - text: "am i chatting with a robot"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "ha. well the tablet is brilliant, tell the team"
      expect:
        silent: false
        tickets: 0

- name: "draft-only hand-offs share one ticket"
  customer: {name: "Sam"}
  draft_only: true
  turns:
    - text: "hey there :)"
      expect:
        silent: false
        tickets: 0
    - text: "what does a new screen cost"
      expect:
        handed_over: true
        tickets: 1
        reasons: ["draft_only"]
        never_says: ["$129"]
    - text: "and do you have an android app?"
      expect:
        handed_over: true
        tickets: 1
        same_ticket_as: 2
        never_says: ["Android 11 or later"]
    - staff_reply: "Hi Sam, a new screen is $129, and yes, there is an Android app."
    - text: "how do i book the repair"
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1

- name: "three easy questions make no ticket"
  customer: {name: "Ann"}
  turns:
    - text: "how much is the quill"
      expect:
        answer: ["The Quill costs $349"]
    - text: "i see"
      expect:
        silent: true
        tickets: 0
    - text: "how long do the pen tips last?"
      expect:
        answer: ["A tip lasts 6 to 8 weeks"]
        never_says: ["Thanks for getting in touch"]
    - text: "does the app run on a mac"
      expect:
        answer: ["macOS 12 or later"]
        tickets: 0
        never_says: ["Thanks for getting in touch"]
    - text: "perfect thats everything, thanks 🙏"
      expect:
        resolved: true
        same_issue_as: 4
        tickets: 0
    - text: "that was really quick and helpful, nice job"
      expect:
        silent: false
        tickets: 0
