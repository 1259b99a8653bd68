# Model-written and model-labelled conversations with the sample company.

- name: "agent keeps out of a staff chat until it is resolved"
  turns:
    - text: "get me a live agent"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - staff_reply: "Hello, you're through to Owen. How can I help?"
    - text: "how do i reset my password"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "oh and whats the plus plan cost these days"
      after: 3 minutes
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - staff: "Use Forgot password on the sign-in page. Plus is $4 a month. Have a good day!"
    - text: "last thing, can i get the app on windows?"
      expect:
        answer: ["Windows 10 or later"]
        tickets: 1

- name: "silent from take-over to hand back"
  customer: {name: "Noor"}
  turns:
    - text: "Would you sponsor our university's robotics team this season?"
      expect:
        handed_over: true
        tickets: 1
    - staff_does: take_over
    - text: "Meanwhile, how do I turn on two-factor authentication?"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "thanks in advance"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - staff_does: hand_back
    - text: "Will I have to pay customs or import duties?"
      expect:
        answer: ["Import duties are included in the total"]
        tickets: 1

- name: "staff step in after an answer and hand back"
  turns:
    - text: "my card got declined when paying"
      expect:
        answer: ["Check the expiry date and billing address"]
        tickets: 0
    - text: "I'd like to talk to a person."
      person: true
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 1
        ticket_says: ["declined"]
    - staff_reply: "Hi, Bea from billing here. Let me have a look."
    - text: "ta. tablet wont switch on either btw"
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1
    - text: "yoohoo"
      after: 6 minutes
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1
    - staff_does: hand_back
    - text: "do teachers get any money off?"
      expect:
        answer: ["Students and teachers get 15% off"]
        tickets: 1

- name: "a count goes to the ticket that asked"
  turns:
    - text: "some of the spare tips were missing from my box, order 90417. could someone on your team take this over"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - text: "in the meantime how do i set it up for a lefty"
      expect:
        answer: ["The Quill works in either hand"]
        tickets: 1
    - staff_reply: "Sorry to hear it. How many were in the box?"
    - text: "just two"
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1
        silent: true

- name: "a day by mail goes to the ticket that asked"
  customer: {name: "Marcus"}
  turns:
    - text: "Hi,\n\nPlease could a real person phone me about order 31688? It's too tangled to explain in writing.\n\nThanks,\nMarcus"
      channel: email
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - staff_reply: "Hi Marcus, happy to. Which day suits you for the call?"
    - text: "Hi,\n\nUnrelated, but how long does a full charge of the battery take?\n\nMarcus"
      after: 90 minutes
      expect:
        answer: ["A full charge takes about 2.5 hours"]
        tickets: 1
    - text: "Thursday would be best, any time after lunch."
      after: 4 hours
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "a late yes belongs to staff's question"
  turns:
    - text: "can I rent a few of these for a weekend conference"
      expect:
        handed_over: true
        tickets: 1
    - text: "which credit cards do you take"
      expect:
        answer: ["We accept Visa, Mastercard and American Express"]
        tickets: 1
    - text: "is support open on saturdays"
      expect:
        answer: ["Monday to Friday, 9 am to 6 pm"]
        tickets: 1
    - staff_reply: "I can ask our events colleague about a loan. Is the conference in the United States?"
    - text: "yep, in denver"
      after: 50 minutes
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "asides while trying the pen steps"
  turns:
    - text: "pen is drawing broken lines n skipping bits"
      expect:
        answer: ["check that a pen tool is selected"]
        tickets: 0
    - text: "alright"
      expect:
        silent: true
        tickets: 0
    - text: "bear with me, just digging out the box"
      expect:
        silent: true
        tickets: 0
    - text: "new tip did the trick, cheers"
      after: 7 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0

- name: "emoji aside, success, praise"
  turns:
    - text: "it keeps saying my authenticator code is wrong"
      expect:
        answer: ["Codes change every 30 seconds"]
        tickets: 0
    - text: "👌"
      expect:
        silent: true
        tickets: 0
    - text: "Yep, it accepts the code now. Problem solved."
      after: 3 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0
    - text: "you lot are legends 🙌"
      expect:
        silent: false
        tickets: 0

- name: "polite failure is not a confirmation"
  turns:
    - text: "Nothing I write on the tablet is syncing to my desktop app."
      expect:
        answer: ["keep the tablet awake for 2 minutes"]
        tickets: 0
    - text: "Okay, let me give that a go."
      expect:
        silent: true
        tickets: 0
    - text: "Appreciate it, but no luck, my notebooks still don't sync."
      after: 6 minutes
      expect:
        answer: ["Rebuilding it does not delete any notes"]
        same_issue_as: 1
        never_says: ["keep the tablet awake for 2 minutes"]
        tickets: 0
    - text: "Just a moment."
      expect:
        silent: true
        tickets: 0
    - text: "They've all come through now. Many thanks!"
      after: 18 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0

- name: "greeting, vague, then the battery"
  turns:
    - text: "yo"
      expect:
        silent: false
        tickets: 0
    - text: "need some help"
      expect:
        type: "clarification"
        tickets: 0
    - text: "tablet not chargin"
      expect:
        answer: ["wall charger of at least 10 W"]
        same_issue_as: 2
        tickets: 0
        never_says: ["Thanks for getting in touch"]

- name: "locked out, told in pieces"
  turns:
    - text: "helloo"
      expect:
        silent: false
        tickets: 0
    - text: "im having an issue 😕"
      expect:
        type: "clarification"
        tickets: 0
    - text: "locked out, typed the wrong password too many times"
      expect:
        answer: ["the account locks for 30 minutes"]
        same_issue_as: 2
        tickets: 0
    - text: "2 secs"
      expect:
        silent: true
        tickets: 0
    - text: "im in! thank u"
      after: 4 minutes
      expect:
        resolved: true
        same_issue_as: 2
        tickets: 0

- name: "formal and vague, then an invoice"
  customer: {name: "Edith"}
  turns:
    - text: "Good evening to you."
      expect:
        silent: false
        tickets: 0
    - text: "I have a question, if I may."
      expect:
        type: "clarification"
        tickets: 0
    - text: "Where can I download the invoice for my purchase?"
      expect:
        answer: ["beside the one you need"]
        same_issue_as: 2
        tickets: 0
    - text: "Splendid, I have it now. Much obliged."
      expect:
        resolved: true
        same_issue_as: 2
        tickets: 0

- name: "repair detail that the article lacks"
  turns:
    - text: "How do I make a warranty claim?"
      expect:
        answer: ["Describe the fault and add a photo"]
        tickets: 0
    - text: "do i get a loaner while mine is away?"
      expect:
        silent: false
        never_says: ["Describe the fault and add a photo"]
    - text: "how do i download a backup of all my notes"
      expect:
        answer: ["a link to a ZIP file"]

- name: "gift card detail that the reply lacks, then a person"
  turns:
    - text: "can i buy a gift card from you"
      expect:
        answer: ["We sell digital gift cards"]
        tickets: 0
    - text: "can i put a birthday message on it?"
      expect:
        silent: false
        never_says: ["They arrive by email within 15 minutes"]
    - text: "id rather check with one of your staff then"
      expect:
        silent: false
        tickets: 1
        ticket_says: ["birthday"]

- name: "closing an account, detail by detail"
  turns:
    - text: "what are the steps to delete my account"
      expect:
        answer: ["Any subscription ends at once"]
        tickets: 0
    - text: "can i get it back if i change my mind?"
      expect:
        answer: ["After 30 days your data is erased"]
        never_says: ["Any subscription ends at once"]
        tickets: 0
    - text: "will u send me a signed certificate that its been wiped"
      expect:
        silent: false
        never_says: ["Any subscription ends at once", "After 30 days your data is erased"]

- name: "return window answered, gift wrap handed over"
  turns:
    - text: "How many days do I have to return it if I don't like it? And do you do gift wrapping?"
      expect:
        answer: ["within 30 days of delivery"]
        handed_over: true
        tickets: 1
    - text: "have i been forgotten about"
      after: 9 minutes
      expect:
        silent: false
        tickets: 1
    - text: "whats a pack of pen tips cost"
      expect:
        answer: ["10 pen tips $12"]
        tickets: 1

- name: "no answer to the first half"
  turns:
    - text: "howdy"
      expect:
        silent: false
        tickets: 0
    - text: "quick qs: which country is your factory in? and can it open pdf files"
      expect:
        answer: ["opens PDF and EPUB files"]
        handed_over: true
        tickets: 1
    - text: "how long is shipping to canada"
      expect:
        answer: ["takes 5 to 8 business days"]
        tickets: 1
        never_says: ["Thanks for getting in touch"]

- name: "rambling mail with two questions"
  customer: {name: "Rosa"}
  turns:
    - text: "Hello there,\n\nMy grandson starts university in the autumn and the whole family is chipping in, since his handwriting has always been the neatest of any of us. Is there a discount for students? And is the packaging compostable? He is very particular about such things.\n\nWarm wishes,\nRosa Bell"
      channel: email
      expect:
        answer: ["15% off one Quill a year"]
        handed_over: true
        tickets: 1
    - staff: "Dear Rosa, the box is plain cardboard and can be composted."
    - text: "Hello,\n\nOne further question. Is it possible to pay in instalments?\n\nRosa"
      after: 5 hours
      expect:
        answer: ["do not offer instalments"]
        tickets: 1

- name: "in the queue, and a later hand-off joins"
  turns:
    - text: "who do i contact for a press interview with your founder"
      expect:
        handed_over: true
        tickets: 1
    - text: "hellooo is this thing on"
      after: 7 minutes
      expect:
        silent: false
        tickets: 1
    - text: "how do i update the card you have on file"
      expect:
        answer: ["Remove the old card if you no"]
        tickets: 1
    - text: "can i buy shares in your company?"
      expect:
        handed_over: true
        tickets: 1
        same_ticket_as: 1

- name: "status on request, quiet on a detail"
  turns:
    - text: "Order 62045 arrived with the wrong item in it. Connect me to a representative."
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
    - text: "any idea when someone will get to me?"
      after: 9 minutes
      expect:
        silent: false
        tickets: 1
    - text: "the wrong item in order 62045 was a cover, by the way"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1
    - text: "am i still in the queue?"
      expect:
        silent: false
        tickets: 1

- name: "button hands over the latest question"
  turns:
    - text: "how much is the plus plan per year"
      expect:
        answer: ["$4 a month or $40 a year"]
        tickets: 0
    - text: "the password reset email never arrived"
      expect:
        answer: ["look in your spam folder"]
        tickets: 0
    - text: "I'd like to talk to a person."
      person: true
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 2
        ticket_says: ["reset"]

- name: "asks for staff in words after an answer"
  turns:
    - text: "It says my package was delivered but it isn't here"
      expect:
        answer: ["Check with your neighbours"]
        tickets: 0
    - text: "mm ok"
      expect:
        silent: true
        tickets: 0
    - text: "already did all that. is there an employee i can speak with"
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1
        same_issue_as: 1
        ticket_says: ["delivered"]
    - text: "update pls?"
      after: 12 minutes
      expect:
        silent: false
        tickets: 1

- name: "automated or not, then an answer and praise"
  turns:
    - text: "is this automated or is someone actually typing"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "no worries. how much to replace the battery out of warranty"
      expect:
        answer: ["a new battery costs $59"]
        tickets: 0
    - text: "wow ur good at this 😄"
      expect:
        silent: false
        tickets: 0
        never_says: ["$59"]

- name: "fan mail, then the bot question"
  turns:
    - text: "No problem to report, I only came to say that writing on this thing is a joy. Well done, all of you."
      expect:
        silent: false
        tickets: 0
        never_says: ["1.", "Settings >"]
    - text: "How do I copy my notes to my computer over USB?"
      expect:
        answer: ["This needs no internet connection"]
        tickets: 0
    - text: "Out of curiosity, are you human?"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "In that case please pass me to someone who is."
      expect:
        type: "escalation"
        reasons: ["asked_for_human"]
        tickets: 1

- name: "outsourcing pitch and its chasers"
  turns:
    - text: "Hello Quillfeather team,\n\nWe provide dedicated offshore app developers from $18/hour and have delivered 400 projects for companies like yours. Could we set up a short discovery call next Tuesday?\n\nRegards,\nVik\nBusiness Development, CodeHarbor"
      channel: email
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Circling back on my note below. Happy to share our portfolio and rate card, and your first two weeks with our engineers are on us.\n\nVik"
      channel: email
      after: 3 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Should I close your file? If someone else handles vendor partnerships, point me their way and I'll show them how we cut development costs by 60%."
      channel: email
      after: 4 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0

- name: "freight pitch, then a real question"
  turns:
    - text: "Good day,\n\nSwiftLane Logistics helps online shops like yours save up to 30% on shipping and returns. I would love to prepare a no-obligation quote for your warehouse. When are you free to talk?\n\nDana, Account Executive"
      channel: email
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Just following up on my proposal. New clients who sign with us this month get free fulfilment onboarding. Shall I send over our brochure?"
      channel: email
      after: 2 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0
    - text: "Hi, this time I'm writing as a customer. How long is the warranty on the pen?"
      after: 1 day
      expect:
        answer: ["covers and cables have a 1-year warranty"]
        tickets: 0

- name: "a business buyer who later sells"
  turns:
    - text: "Hi,\n\nI'm the operations director at Brightwell Marketing and we plan to equip our sales team. Do you accept purchase orders?\n\nKit Sandoval"
      channel: email
      expect:
        answer: ["we accept purchase orders"]
        tickets: 0
    - text: "Great, that answers it. Thanks!\n\nKit"
      after: 15 minutes
      expect:
        resolved: true
        same_issue_as: 1
        tickets: 0
    - text: "Hey folks,\n\nDid you know Brightwell manages 3,000 TikTok creators? We could put your brand in front of millions, with campaigns from $2k. Grab a slot in my diary and I'll walk you through our deck.\n\nKit"
      channel: email
      after: 3 days
      expect:
        type: "ignored"
        silent: true
        tickets: 0

- name: "German hand-off and waiting"
  turns:
    - text: "hallo, bietet ihr eigentlich auch ausbildungsplätze in eurer firma an?"
      expect:
        handed_over: true
        tickets: 1
        language: "de"
    - text: "ist da noch jemand?"
      after: 8 minutes
      expect:
        silent: false
        tickets: 1
    - staff_reply: "Hallo, hier ist Jonas. Ich erkundige mich."
    - text: "alles klar, ich warte"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Spanish hand-off, then staff"
  turns:
    - text: "Hola, quiero hablar con una persona sobre mi pedido, por favor."
      expect:
        handed_over: true
        tickets: 1
        language: "es"
    - staff_reply: "Hola, soy Inés. ¿En qué puedo ayudarle?"
    - text: "¿cuánto tarda el envío a Madrid?"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Portuguese mail and the answer to staff"
  customer: {name: "Tiago"}
  turns:
    - text: "Olá,\n\nGostaria de saber se vocês fazem doações de aparelhos para bibliotecas públicas. Não encontrei essa informação.\n\nObrigado,\nTiago"
      channel: email
      expect:
        handed_over: true
        tickets: 1
        language: "pt"
    - staff_reply: "Olá Tiago, em que cidade fica a biblioteca?"
    - text: "Fica em Coimbra."
      after: 3 hours
      expect:
        same_issue_as: 1
        same_ticket_as: 1
        tickets: 1

- name: "Dutch hand-off and a take-over"
  turns:
    - text: "Goedemiddag, hebben jullie ook een winkel in Utrecht waar ik het apparaat kan bekijken?"
      expect:
        handed_over: true
        tickets: 1
        language: "nl"
    - staff_does: take_over
    - text: "Amsterdam is ook goed hoor"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Chinese hand-off"
  turns:
    - text: "你好,请问你们可以在平板背面刻字吗?"
      expect:
        handed_over: true
        tickets: 1
        language: "zh"
    - staff_reply: "您好,我帮您确认一下。"
    - text: "好的,麻烦你了"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "Swedish hand-off and waiting"
  turns:
    - text: "Hej, jag undrar om ni har några lediga jobb och hur jag i så fall söker dem?"
      expect:
        handed_over: true
        tickets: 1
        language: "sv"
    - text: "är det någon där?"
      after: 6 minutes
      expect:
        silent: false
        tickets: 1
    - staff_reply: "Hej, det här är Elin. Jag kollar upp det."
    - text: "tack så mycket"
      expect:
        silent: true
        same_ticket_as: 1
        tickets: 1

- name: "draft-only greeting, then a ticket and a wait"
  draft_only: true
  turns:
    - text: "Hi there!"
      expect:
        silent: false
        tickets: 0
    - text: "how long do refunds take to reach paypal"
      expect:
        handed_over: true
        tickets: 1
        reasons: ["draft_only"]
        never_says: ["up to 3 business days to PayPal"]
    - text: "has anyone seen my message yet"
      after: 7 minutes
      expect:
        silent: false
        tickets: 1

- name: "draft-only chatter opens no ticket"
  draft_only: true
  turns:
    - text: "good afternoon folks"
      expect:
        silent: false
        tickets: 0
    - text: "r u a chatbot"
      expect:
        says: ["bot"]
        tickets: 0
    - text: "thought so haha. anyway love what you guys make, keep it up"
      expect:
        silent: false
        tickets: 0

- name: "draft-only questions share one ticket"
  customer: {name: "Lou"}
  draft_only: true
  turns:
    - text: "heya 🙂"
      expect:
        silent: false
        tickets: 0
    - text: "how do i switch from plus to family"
      expect:
        handed_over: true
        tickets: 1
        reasons: ["draft_only"]
        never_says: ["An upgrade starts at once"]
    - text: "also do you deliver to new zealand?"
      expect:
        handed_over: true
        tickets: 1
        same_ticket_as: 2
        never_says: ["parcel-forwarding services"]
    - staff_reply: "Hi Lou, use Change plan under Subscription. And yes, we deliver there."
    - text: "how much is the postage"
      expect:
        silent: true
        same_ticket_as: 2
        tickets: 1
